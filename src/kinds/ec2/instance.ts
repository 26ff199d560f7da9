import {
  all,
  byAdoptionFields,
  chosenByAws,
  convert,
  defineKind,
  erases,
  into,
  noField,
  type Rules,
  toolOnly,
  unless,
  withheld,
} from '../../mapping/index.js';
import { ec2Arn, listing, TAG_FOLD } from './common.js';

// The controller launches a new instance in place of a terminated one.
const instances = listing(
  'describe-instances',
  "Reservations[].Instances[] | [?State.Name!='terminated' && State.Name!='shutting-down']",
  'InstanceId',
);

const VOLUMES = "The controller never changes an instance's volumes.";
const INTERFACES = "The controller never changes an instance's network interfaces.";

const TERRAFORM_RULES: Rules = {
  ami: 'imageID',
  vpc_security_group_ids: 'securityGroupIDs',
  source_dest_check: 'sourceDestCheckEnabled',
  private_ip: 'privateIPAddress',
  iam_instance_profile: 'iamInstanceProfile.name',
  monitoring: 'monitoring.enabled',
  hibernation: 'hibernationOptions.configured',
  availability_zone: 'placement.availabilityZone',
  host_id: 'placement.hostID',
  host_resource_group_arn: 'placement.hostResourceGroupARN',
  placement_group: 'placement.groupName',
  placement_partition_number: unless(0, 'placement.partitionNumber'),
  tenancy: 'placement.tenancy',
  ipv6_address_count: unless(0, 'ipv6AddressCount'),
  ipv6_addresses: convert('ipv6Addresses', (addresses) => addresses.items().map((ipv6Address) => ({ ipv6Address }))),
  cpu_options: into('cpuOptions', { amd_sev_snp: noField() }),
  launch_template: into('launchTemplate', { id: 'launchTemplateID', name: 'launchTemplateName' }),
  network_interface: 'networkInterfaces',
  ebs_block_device: into('blockDeviceMappings', {
    delete_on_termination: 'ebs.deleteOnTermination',
    encrypted: 'ebs.encrypted',
    iops: unless(0, 'ebs.iops'),
    kms_key_id: 'ebs.kmsKeyID',
    snapshot_id: 'ebs.snapshotID',
    throughput: unless(0, 'ebs.throughput'),
    volume_size: 'ebs.volumeSize',
    volume_type: 'ebs.volumeType',
    ...all(['tags', 'tags_all'], noField(VOLUMES)),
  }),
  ephemeral_block_device: into('blockDeviceMappings', { no_device: noField(VOLUMES) }),
  user_data: 'userData',
  user_data_base64: 'userData',
  ...all(['root_block_device', 'volume_tags'], noField(VOLUMES)),
  ...all(['associate_public_ip_address', 'enable_primary_ipv6', 'secondary_private_ips'], noField(INTERFACES)),
  ...all(['primary_network_interface', 'secondary_network_interface'], noField(INTERFACES)),
  placement_group_id: noField(),
  ...all(['force_destroy', 'get_password_data', 'user_data_replace_on_change'], toolOnly('It steers Terraform only.')),
};

const CLOUDFORMATION_RULES: Rules = {
  SourceDestCheck: 'sourceDestCheckEnabled',
  IamInstanceProfile: 'iamInstanceProfile.name',
  Monitoring: 'monitoring.enabled',
  Affinity: 'placement.affinity',
  AvailabilityZone: 'placement.availabilityZone',
  HostId: 'placement.hostID',
  HostResourceGroupArn: 'placement.hostResourceGroupARN',
  PlacementGroupName: 'placement.groupName',
  Tenancy: 'placement.tenancy',
  ElasticGpuSpecifications: 'elasticGPUSpecification',
  BlockDeviceMappings: into('blockDeviceMappings', { NoDevice: noField(VOLUMES) }),
  NetworkInterfaces: into('networkInterfaces', all(['GroupSet', 'EnaSrdSpecification'], noField(INTERFACES))),
  ...all(['Volumes', 'PropagateTagsToVolumeOnCreation'], noField(VOLUMES)),
  ...all(['AdditionalInfo', 'SsmAssociations'], noField()),
};

export default defineKind('Instance', {
  facts: {
    id: { status: 'instanceID' },
    arn: ec2Arn('instance'),
    privateIP: { live: 'PrivateIpAddress' },
    publicIP: { status: 'publicIPAddress', live: 'PublicIpAddress' },
  },
  identity: byAdoptionFields({ instanceID: 'id' }),
  awsOwned: { live: 'Operator.Managed' },
  fields: {
    securityGroupIDs: {
      ifOmitted: erases("replace the instance's security groups"),
      // Instances are often given further groups by hand.
      evidence: 'discovery-or-trust',
      default: chosenByAws,
    },
    ebsOptimized: { ifOmitted: 'rewritten', default: chosenByAws },
    instanceType: {
      ifOmitted: 'rewritten',
      // Instances are often resized by hand.
      evidence: 'discovery-or-trust',
      default: chosenByAws,
    },
    kernelID: 'rewritten',
    ramDiskID: 'rewritten',
    sourceDestCheckEnabled: 'kept',
    capacityReservationSpecification: 'ignored',
    cpuOptions: 'ignored',
    creditSpecification: 'ignored',
    disableAPIStop: 'ignored',
    disableAPITermination: 'ignored',
    elasticGPUSpecification: 'ignored',
    elasticInferenceAccelerators: 'ignored',
    enclaveOptions: 'ignored',
    hibernationOptions: 'ignored',
    iamInstanceProfile: 'ignored',
    imageID: 'ignored',
    instanceInitiatedShutdownBehavior: 'ignored',
    instanceMarketOptions: 'ignored',
    ipv6AddressCount: 'ignored',
    ipv6Addresses: 'ignored',
    keyName: 'ignored',
    launchTemplate: { ifOmitted: 'ignored', members: { launchTemplateID: { refersTo: 'ec2/LaunchTemplate' } } },
    licenseSpecifications: 'ignored',
    maintenanceOptions: 'ignored',
    maxCount: 'ignored',
    metadataOptions: 'ignored',
    minCount: 'ignored',
    monitoring: 'ignored',
    placement: 'ignored',
    privateDNSNameOptions: 'ignored',
    privateIPAddress: 'ignored',
    securityGroups: 'ignored',
    subnetID: { ifOmitted: 'ignored', refersTo: 'ec2/Subnet' },

    // AWS shows what is attached now, not what the instance was launched with.
    blockDeviceMappings: { ifOmitted: 'ignored', unread: true },
    networkInterfaces: { ifOmitted: 'ignored', unread: true },

    userData: withheld('User data often holds secrets, and the controller does not need it to adopt an instance.'),
  },

  terraform: {
    sources: [
      {
        type: 'aws_instance',
        attributes: { id: 'id', arn: 'arn', private_ip: 'privateIP', public_ip: 'publicIP' },
        rules: TERRAFORM_RULES,
      },
    ],
    folds: TAG_FOLD,
    leavesAlone: { aws_volume_attachment: VOLUMES, aws_network_interface_attachment: INTERFACES },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::EC2::Instance',
        attributes: { Ref: 'id', InstanceId: 'id', PrivateIp: 'privateIP', PublicIp: 'publicIP' },
        rules: CLOUDFORMATION_RULES,
      },
    ],
    leavesAlone: { 'AWS::EC2::VolumeAttachment': VOLUMES, 'AWS::EC2::NetworkInterfaceAttachment': INTERFACES },
  },

  live: {
    find: instances.find,
    reads: [instances.read],
    rules: {
      SourceDestCheck: 'sourceDestCheckEnabled',
      SecurityGroups: convert('securityGroupIDs', (groups) => groups.items().map((group) => group.get('GroupId'))),
      'Monitoring.State': convert('monitoring.enabled', (state) => !state.string()?.startsWith('disabl')),
    },
    match: ['subnetID', 'instanceType', 'privateIPAddress'],
    taggedByStacks: true,
    lookups: ['ec2 describe-instances --filters Name=tag:Name,Values={tag:Name}'],
  },
});
