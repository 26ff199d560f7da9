import {
  all,
  byAdoptionFields,
  cannotExpress,
  convert,
  defineKind,
  erases,
  type Input,
  into,
  type RuleResult,
  type Rules,
  toolOnly,
  unless,
  untilDiscovered,
} from '../../mapping/index.js';
import { links, neighbour } from '../common-writers.js';
import { ec2Arn, listing, TAG_FOLD } from './common.js';

const templates = listing('describe-launch-templates', 'LaunchTemplates[]', 'LaunchTemplateId');

const NEWER_SETTING = cannotExpress('some of the newer launch template settings', (input) => {
  return input.value?.is === 'number' ? input.number() !== 0 : input.isSet();
});

/** State holds 0 for a number that was never set. */
function unlessZero(fields: Readonly<Record<string, string>>): Rules {
  return Object.fromEntries(Object.entries(fields).map(([attribute, field]) => [attribute, unless(0, field)]));
}

function eachAs(field: string): (values: Input) => RuleResult {
  return (values) => values.items().map((value) => ({ [field]: value }));
}

const TERRAFORM_INTERFACE: Rules = {
  security_groups: 'groups',
  ipv4_addresses: convert('privateIPAddresses', eachAs('privateIPAddress')),
  ipv4_prefixes: convert('ipv4Prefixes', eachAs('ipv4Prefix')),
  ipv6_addresses: convert('ipv6Addresses', eachAs('ipv6Address')),
  ipv6_prefixes: convert('ipv6Prefixes', eachAs('ipv6Prefix')),
  ...unlessZero({
    ipv4_address_count: 'secondaryPrivateIPAddressCount',
    ipv4_prefix_count: 'ipv4PrefixCount',
    ipv6_address_count: 'ipv6AddressCount',
    ipv6_prefix_count: 'ipv6PrefixCount',
  }),
  ...all(['connection_tracking_specification', 'ena_srd_specification'], NEWER_SETTING),
};

const TERRAFORM_RULES: Rules = {
  description: 'versionDescription',
  update_default_version: toolOnly('It affects updates only.'),
  disable_api_stop: 'data.disableAPIStop',
  disable_api_termination: 'data.disableAPITermination',
  ebs_optimized: 'data.ebsOptimized',
  image_id: 'data.imageID',
  instance_initiated_shutdown_behavior: 'data.instanceInitiatedShutdownBehavior',
  instance_type: 'data.instanceType',
  kernel_id: 'data.kernelID',
  key_name: 'data.keyName',
  ram_disk_id: 'data.ramDiskID',
  security_group_names: 'data.securityGroups',
  user_data: 'data.userData',
  vpc_security_group_ids: 'data.securityGroupIDs',
  block_device_mappings: into('data.blockDeviceMappings', {
    ebs: into('ebs', {
      ...unlessZero({ iops: 'iops', throughput: 'throughput', volume_size: 'volumeSize' }),
      volume_initialization_rate: NEWER_SETTING,
    }),
  }),
  capacity_reservation_specification: 'data.capacityReservationSpecification',
  cpu_options: 'data.cpuOptions',
  credit_specification: 'data.creditSpecification',
  enclave_options: 'data.enclaveOptions',
  hibernation_options: 'data.hibernationOptions',
  iam_instance_profile: 'data.iamInstanceProfile',
  instance_market_options: 'data.instanceMarketOptions',
  instance_requirements: 'data.instanceRequirements',
  license_specification: 'data.licenseSpecifications',
  maintenance_options: 'data.maintenanceOptions',
  metadata_options: 'data.metadataOptions',
  monitoring: 'data.monitoring',
  network_interfaces: into('data.networkInterfaces', TERRAFORM_INTERFACE),
  placement: into('data.placement', unlessZero({ partition_number: 'partitionNumber' })),
  private_dns_name_options: 'data.privateDNSNameOptions',
  tag_specifications: into('data.tagSpecifications', {
    tags: convert('tags', (tags) => tags.entries().map(([key, value]) => ({ key, value: value.take() }))),
  }),
  ...all(['network_performance_options', 'secondary_interfaces'], NEWER_SETTING),
};

/** CloudFormation and the API spell the data alike. */
const DATA_RULES: Rules = {
  NetworkPerformanceOptions: NEWER_SETTING,
  BlockDeviceMappings: into('blockDeviceMappings', {
    Ebs: into('ebs', all(['EbsCardIndex', 'VolumeInitializationRate'], NEWER_SETTING)),
  }),
  NetworkInterfaces: into(
    'networkInterfaces',
    all(['ConnectionTrackingSpecification', 'EnaQueueCount', 'EnaSrdSpecification'], NEWER_SETTING),
  ),
};

function templateTags(specifications: Input): RuleResult {
  return specifications.items().map((specification) => {
    return specification.get('ResourceType').string() === 'launch-template' ? specification.get('Tags') : undefined;
  });
}

/** It adds a version for each image that it builds. */
const IMAGE_BUILDER = neighbour(
  'EC2 Image Builder',
  links({
    aws_imagebuilder_distribution_configuration: ['distribution.launch_template_configuration.launch_template_id'],
    'AWS::ImageBuilder::DistributionConfiguration': ['Distributions.LaunchTemplateConfigurations.LaunchTemplateId'],
  }),
);

export default defineKind('LaunchTemplate', {
  facts: {
    id: { status: 'id' },
    name: { spec: 'name', live: 'LaunchTemplateName' },
    arn: ec2Arn('launch-template'),
    defaultVersion: { live: 'DefaultVersionNumber' },
    latestVersion: { status: 'latestVersion', live: 'LatestVersionNumber' },
  },
  identity: byAdoptionFields({ id: 'id' }),
  awsOwned: { live: 'Operator.Managed' },
  fields: {
    data: {
      ifOmitted: erases("add a version that holds only the manifest's data, and that users of $Latest would launch"),
      writtenBy: [IMAGE_BUILDER],
      members: { userData: { confidential: 'environment' } },
    },
    defaultVersion: { ifOmitted: 'rewritten', writtenBy: [IMAGE_BUILDER] },
    name: 'rewritten',
    versionDescription: { ifOmitted: 'rewritten', writtenBy: [IMAGE_BUILDER] },
  },
  holds: [untilDiscovered("The least difference from AWS's copy of the latest version makes ACK add a new one.")],

  terraform: {
    sources: [
      {
        type: 'aws_launch_template',
        attributes: {
          id: 'id',
          name: 'name',
          arn: 'arn',
          default_version: 'defaultVersion',
          latest_version: 'latestVersion',
        },
        rules: TERRAFORM_RULES,
      },
    ],
    folds: TAG_FOLD,
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EC2::LaunchTemplate',
        attributes: {
          Ref: 'id',
          LaunchTemplateId: 'id',
          DefaultVersionNumber: 'defaultVersion',
          LatestVersionNumber: 'latestVersion',
        },
        rules: {
          LaunchTemplateName: 'name',
          LaunchTemplateData: into('data', DATA_RULES),
          TagSpecifications: convert('tags', templateTags),
        },
      },
    ],
  },

  live: {
    find: templates.find,
    reads: [
      templates.read,
      {
        as: 'Latest',
        call: 'ec2 describe-launch-template-versions --launch-template-id {id} --versions $Latest',
        pick: 'LaunchTemplateVersions[0]',
        digest: 'LaunchTemplateVersions[0].LaunchTemplateData.UserData',
      },
    ],
    rules: {
      LaunchTemplateName: 'name',
      DefaultVersionNumber: 'defaultVersion',
      'Latest.VersionDescription': 'versionDescription',
      'Latest.LaunchTemplateData': into('data', {
        ...DATA_RULES,
        SecondaryInterfaces: NEWER_SETTING,
      }),
    },
    lookups: ['ec2 describe-launch-templates --launch-template-names {name}'],
  },
});
