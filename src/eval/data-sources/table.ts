import { type Json, type JsonObject, textAt } from '../../model/json.js';

/** Where a search is made, and with which arguments. */
export interface Asked {
  readonly region: string;
  readonly partition: string;
  readonly texts: ReadonlyMap<string, readonly string[]>;
}

/** What to take from one item of a reply: JMESPath, or a function where text has to be cut or joined. */
export type Path = string | ((item: JsonObject, asked: Asked) => Json | undefined);

/** How the AWS provider finds one type of data source. Where a Kind makes the call too, one reply serves both. */
export interface Search {
  /** What follows `aws`. `{name}` stands for that argument, which the call then deals with. */
  readonly call: string;
  /** Where the reply has its items. */
  readonly items: string;
  /** The arguments that an item must equal. With a list, it must equal one of them. */
  readonly by?: Readonly<Record<string, Path>>;
  /** What the provider takes for an argument that is left out, by the arguments that are given. */
  readonly defaults?: (given: Asked['texts']) => Readonly<Record<string, string>>;
  readonly ignoresCase?: boolean;
  /** Arguments that make no difference if exactly one item matches. */
  readonly ignores?: readonly string[];
  /** EC2's filters. With these come `tags`, the tag filters, and `*` in any value. */
  readonly filters?: Readonly<Record<string, Path>>;
  readonly attributes: Readonly<Record<string, Path>>;
  /** Any number may match, and each attribute is a list. */
  readonly isPlural?: boolean;
}

const VPC_ID = { 'vpc-id': 'VpcId' };
const OWNER = { 'owner-id': 'OwnerId' };

function ec2Arn(type: string, id: string): Path {
  return (item, { partition, region }) =>
    item.OwnerId ? `arn:${partition}:ec2:${region}:${item.OwnerId}:${type}/${item[id]}` : undefined;
}

/** `s3` for `com.amazonaws.eu-west-1.s3`. */
const SERVICE: Path = (item, { region }) => {
  const [name, prefix] = [textAt(item, 'ServiceName'), `com.amazonaws.${region}.`];
  return name?.startsWith(prefix) ? name.slice(prefix.length) : null;
};

/** An alias is in the account and region of its key. */
const ALIAS_ARN: Path = (key, { texts }) =>
  textAt(key, 'Arn')?.replace(/key\/[^:]+$/, () => `${texts.get('name')?.[0]}`);

function zoneId({ Id }: JsonObject): string {
  return String(Id).replace('/hostedzone/', '');
}

function zoneName({ Name }: JsonObject): string {
  return String(Name).replace(/\.$/, '');
}

/** For data sources whose arguments can all be read back. */
function findBy(by: Record<string, Path>, others: Record<string, Path> = {}): Pick<Search, 'by' | 'attributes'> {
  return { by, attributes: { ...by, ...others } };
}

const VPC_ARGUMENTS = { id: 'VpcId', cidr_block: 'CidrBlock', default: 'IsDefault', dhcp_options_id: 'DhcpOptionsId' };

const VPCS = {
  call: 'ec2 describe-vpcs',
  items: 'Vpcs',
  filters: {
    ...VPC_ID,
    ...OWNER,
    cidr: 'CidrBlock',
    'cidr-block-association.cidr-block': 'CidrBlockAssociationSet[].CidrBlock',
    'dhcp-options-id': 'DhcpOptionsId',
    'is-default': 'IsDefault',
    isDefault: 'IsDefault',
    state: 'State',
  },
};

const SUBNETS = {
  call: 'ec2 describe-subnets',
  items: 'Subnets',
  filters: {
    ...VPC_ID,
    ...OWNER,
    'subnet-id': 'SubnetId',
    'availability-zone': 'AvailabilityZone',
    availabilityZone: 'AvailabilityZone',
    'availability-zone-id': 'AvailabilityZoneId',
    'cidr-block': 'CidrBlock',
    'default-for-az': 'DefaultForAz',
    'map-public-ip-on-launch': 'MapPublicIpOnLaunch',
    state: 'State',
  },
};

const SECURITY_GROUPS = {
  call: 'ec2 describe-security-groups',
  items: 'SecurityGroups',
  filters: { ...VPC_ID, ...OWNER, 'group-id': 'GroupId', 'group-name': 'GroupName', description: 'Description' },
};

const ROUTE_TABLES = {
  call: 'ec2 describe-route-tables',
  items: 'RouteTables',
  filters: {
    ...VPC_ID,
    ...OWNER,
    'route-table-id': 'RouteTableId',
    'association.main': 'Associations[].Main',
    'association.subnet-id': 'Associations[].SubnetId',
  },
};

const NAT_GATEWAYS = {
  call: 'ec2 describe-nat-gateways',
  items: 'NatGateways',
  filters: { ...VPC_ID, 'nat-gateway-id': 'NatGatewayId', 'subnet-id': 'SubnetId', state: 'State' },
};

const LOAD_BALANCER: Search = {
  call: 'elbv2 describe-load-balancers',
  items: 'LoadBalancers',
  ...findBy(
    { arn: 'LoadBalancerArn', name: 'LoadBalancerName' },
    { id: 'LoadBalancerArn', dns_name: 'DNSName', zone_id: 'CanonicalHostedZoneId', vpc_id: 'VpcId' },
  ),
};

const TARGET_GROUP: Search = {
  call: 'elbv2 describe-target-groups',
  items: 'TargetGroups',
  ...findBy(
    { arn: 'TargetGroupArn', name: 'TargetGroupName' },
    { id: 'TargetGroupArn', vpc_id: 'VpcId', port: 'Port' },
  ),
};

function cloudFrontPolicy(operation: string, name: string): Search {
  const by = { id: 'Id', name: `${name}Config.Name` };
  return { call: `cloudfront ${operation}`, items: `${name}List.Items[].${name}`, ...findBy(by) };
}

/** By Terraform's type. */
export const SEARCHES: Readonly<Record<string, Search>> = {
  aws_vpc: {
    ...VPCS,
    by: { ...VPC_ARGUMENTS, state: 'State' },
    attributes: {
      ...VPC_ARGUMENTS,
      arn: ec2Arn('vpc', 'VpcId'),
      owner_id: 'OwnerId',
      instance_tenancy: 'InstanceTenancy',
    },
  },
  aws_vpcs: { ...VPCS, isPlural: true, attributes: { ids: 'VpcId' } },
  aws_subnet: {
    ...SUBNETS,
    ...findBy(
      {
        id: 'SubnetId',
        vpc_id: 'VpcId',
        availability_zone: 'AvailabilityZone',
        availability_zone_id: 'AvailabilityZoneId',
        cidr_block: 'CidrBlock',
        default_for_az: 'DefaultForAz',
        state: 'State',
      },
      { arn: 'SubnetArn', owner_id: 'OwnerId', map_public_ip_on_launch: 'MapPublicIpOnLaunch' },
    ),
  },
  aws_subnets: { ...SUBNETS, isPlural: true, attributes: { ids: 'SubnetId' } },
  aws_security_group: {
    ...SECURITY_GROUPS,
    ...findBy(
      { id: 'GroupId', name: 'GroupName', vpc_id: 'VpcId' },
      { arn: ec2Arn('security-group', 'GroupId'), description: 'Description' },
    ),
  },
  aws_security_groups: {
    ...SECURITY_GROUPS,
    isPlural: true,
    attributes: { ids: 'GroupId', vpc_ids: 'VpcId', arns: ec2Arn('security-group', 'GroupId') },
  },
  aws_route_table: {
    ...ROUTE_TABLES,
    by: { route_table_id: 'RouteTableId', vpc_id: 'VpcId', subnet_id: 'Associations[].SubnetId' },
    attributes: { id: 'RouteTableId', route_table_id: 'RouteTableId', vpc_id: 'VpcId' },
  },
  aws_route_tables: { ...ROUTE_TABLES, isPlural: true, by: { vpc_id: 'VpcId' }, attributes: { ids: 'RouteTableId' } },
  aws_internet_gateway: {
    call: 'ec2 describe-internet-gateways',
    items: 'InternetGateways',
    filters: { ...OWNER, 'internet-gateway-id': 'InternetGatewayId', 'attachment.vpc-id': 'Attachments[].VpcId' },
    ...findBy({ internet_gateway_id: 'InternetGatewayId' }, { id: 'InternetGatewayId' }),
  },
  aws_nat_gateway: {
    ...NAT_GATEWAYS,
    by: { id: 'NatGatewayId', subnet_id: 'SubnetId', vpc_id: 'VpcId', state: 'State' },
    attributes: { id: 'NatGatewayId' },
  },
  aws_nat_gateways: { ...NAT_GATEWAYS, isPlural: true, by: { vpc_id: 'VpcId' }, attributes: { ids: 'NatGatewayId' } },
  aws_ec2_transit_gateway: {
    call: 'ec2 describe-transit-gateways',
    items: 'TransitGateways',
    filters: {
      ...OWNER,
      'transit-gateway-id': 'TransitGatewayId',
      'options.amazon-side-asn': 'Options.AmazonSideAsn',
      state: 'State',
    },
    ...findBy({ id: 'TransitGatewayId' }, { arn: 'TransitGatewayArn', owner_id: 'OwnerId' }),
  },
  aws_vpc_endpoint: {
    call: 'ec2 describe-vpc-endpoints',
    items: 'VpcEndpoints',
    filters: { ...VPC_ID, 'vpc-endpoint-id': 'VpcEndpointId', 'service-name': 'ServiceName' },
    ...findBy({ id: 'VpcEndpointId', service_name: 'ServiceName', vpc_id: 'VpcId' }),
  },
  aws_vpc_endpoint_service: {
    call: 'ec2 describe-vpc-endpoint-services',
    items: 'ServiceDetails',
    filters: { 'service-name': 'ServiceName', 'service-type': 'ServiceType[].ServiceType' },
    by: { service: SERVICE, service_name: 'ServiceName', service_type: 'ServiceType[].ServiceType' },
    attributes: { service_name: 'ServiceName', service_type: 'ServiceType[0].ServiceType' },
  },
  aws_route53_zone: {
    call: 'route53 list-hosted-zones',
    items: 'HostedZones',
    by: { zone_id: zoneId, name: (zone) => [zoneName(zone), `${zoneName(zone)}.`], private_zone: 'Config.PrivateZone' },
    defaults: (given): Record<string, string> => (given.has('zone_id') ? {} : { private_zone: 'false' }),
    ignoresCase: true,
    attributes: {
      id: zoneId,
      zone_id: zoneId,
      name: zoneName,
      arn: (zone, { partition }) => `arn:${partition}:route53:::hostedzone/${zoneId(zone)}`,
    },
  },
  aws_iam_role: {
    call: 'iam list-roles',
    items: 'Roles',
    ...findBy({ name: 'RoleName' }, { id: 'RoleName', arn: 'Arn', path: 'Path', unique_id: 'RoleId' }),
  },
  aws_iam_user: {
    call: 'iam list-users',
    items: 'Users',
    ...findBy({ user_name: 'UserName' }, { id: 'UserId', user_id: 'UserId', arn: 'Arn', path: 'Path' }),
  },
  aws_iam_policy: {
    call: 'iam list-policies',
    items: 'Policies',
    ...findBy({ arn: 'Arn', name: 'PolicyName' }, { id: 'Arn', path: 'Path', policy_id: 'PolicyId' }),
  },
  aws_iam_instance_profile: {
    call: 'iam list-instance-profiles',
    items: 'InstanceProfiles',
    ...findBy(
      { name: 'InstanceProfileName' },
      { arn: 'Arn', role_arn: 'Roles[0].Arn', role_name: 'Roles[0].RoleName' },
    ),
  },
  // No listing shows the keys and aliases of another account.
  aws_kms_key: {
    call: 'kms describe-key --key-id {key_id}',
    items: '[KeyMetadata]',
    attributes: { id: 'KeyId', arn: 'Arn', aws_account_id: 'AWSAccountId' },
  },
  aws_kms_alias: {
    call: 'kms describe-key --key-id {name}',
    items: '[KeyMetadata]',
    attributes: { target_key_id: 'KeyId', target_key_arn: 'Arn', arn: ALIAS_ARN, id: ALIAS_ARN },
  },
  aws_secretsmanager_secret: {
    call: 'secretsmanager list-secrets',
    items: 'SecretList',
    ...findBy({ arn: 'ARN', name: 'Name' }, { id: 'ARN' }),
  },
  aws_sns_topic: {
    call: 'sns list-topics',
    items: 'Topics',
    ...findBy({ name: (topic) => textAt(topic, 'TopicArn')?.split(':').at(-1) }, { id: 'TopicArn', arn: 'TopicArn' }),
  },
  aws_lb: LOAD_BALANCER,
  aws_alb: LOAD_BALANCER,
  aws_lb_target_group: TARGET_GROUP,
  aws_alb_target_group: TARGET_GROUP,
  aws_acm_certificate: {
    call: 'acm list-certificates',
    items: 'CertificateSummaryList',
    by: { domain: 'DomainName', statuses: 'Status', types: 'Type' },
    defaults: () => ({ statuses: 'ISSUED' }),
    ignores: ['most_recent'],
    attributes: { id: 'CertificateArn', arn: 'CertificateArn' },
  },
  aws_ecr_repository: {
    call: 'ecr describe-repositories',
    items: 'repositories',
    ...findBy({ name: 'repositoryName' }, { arn: 'repositoryArn', repository_url: 'repositoryUri' }),
  },
  aws_eks_cluster: {
    call: 'eks describe-cluster --name {name}',
    items: '[cluster]',
    attributes: {
      id: 'name',
      arn: 'arn',
      endpoint: 'endpoint',
      role_arn: 'roleArn',
      version: 'version',
      identity: 'identity.oidc && [{oidc: [{issuer: identity.oidc.issuer}]}]',
    },
  },
  aws_cloudfront_cache_policy: cloudFrontPolicy('list-cache-policies', 'CachePolicy'),
  aws_cloudfront_origin_request_policy: cloudFrontPolicy('list-origin-request-policies', 'OriginRequestPolicy'),
  aws_cloudfront_response_headers_policy: cloudFrontPolicy('list-response-headers-policies', 'ResponseHeadersPolicy'),
};
