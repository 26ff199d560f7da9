import { own } from '../../../model/collections.js';
import type { KubeObject } from '../objects.js';

// The community's provider-aws is shaped after the AWS API, so only its identities carry over to Terraform's dialect.

/** The Terraform type, and the attribute that the external name is. */
const KINDS: Readonly<Record<string, readonly [string, string]>> = {
  'cache/CacheCluster': ['aws_elasticache_cluster', 'cluster_id'],
  'cache/CacheSubnetGroup': ['aws_elasticache_subnet_group', 'name'],
  'cache/ReplicationGroup': ['aws_elasticache_replication_group', 'replication_group_id'],
  'cloudfront/Distribution': ['aws_cloudfront_distribution', 'id'],
  'database/DBSubnetGroup': ['aws_db_subnet_group', 'name'],
  'database/RDSInstance': ['aws_db_instance', 'identifier'],
  'dynamodb/Table': ['aws_dynamodb_table', 'name'],
  'ec2/Address': ['aws_eip', 'id'],
  'ec2/Instance': ['aws_instance', 'id'],
  'ec2/InternetGateway': ['aws_internet_gateway', 'id'],
  'ec2/NATGateway': ['aws_nat_gateway', 'id'],
  'ec2/RouteTable': ['aws_route_table', 'id'],
  'ec2/SecurityGroup': ['aws_security_group', 'id'],
  'ec2/Subnet': ['aws_subnet', 'id'],
  'ec2/TransitGateway': ['aws_ec2_transit_gateway', 'id'],
  'ec2/VPC': ['aws_vpc', 'id'],
  'ec2/VPCEndpoint': ['aws_vpc_endpoint', 'id'],
  'ec2/VPCPeeringConnection': ['aws_vpc_peering_connection', 'id'],
  'ecr/Repository': ['aws_ecr_repository', 'name'],
  'efs/FileSystem': ['aws_efs_file_system', 'id'],
  'eks/Addon': ['aws_eks_addon', 'arn'],
  'eks/Cluster': ['aws_eks_cluster', 'name'],
  'eks/FargateProfile': ['aws_eks_fargate_profile', 'fargate_profile_name'],
  'eks/NodeGroup': ['aws_eks_node_group', 'node_group_name'],
  'elbv2/Listener': ['aws_lb_listener', 'arn'],
  'elbv2/LoadBalancer': ['aws_lb', 'arn'],
  'elbv2/TargetGroup': ['aws_lb_target_group', 'arn'],
  'iam/Group': ['aws_iam_group', 'name'],
  'iam/InstanceProfile': ['aws_iam_instance_profile', 'name'],
  'iam/OpenIDConnectProvider': ['aws_iam_openid_connect_provider', 'arn'],
  'iam/Policy': ['aws_iam_policy', 'arn'],
  'iam/Role': ['aws_iam_role', 'name'],
  'iam/User': ['aws_iam_user', 'name'],
  'kinesis/Stream': ['aws_kinesis_stream', 'name'],
  'kms/Key': ['aws_kms_key', 'id'],
  'lambda/Function': ['aws_lambda_function', 'function_name'],
  'rds/DBCluster': ['aws_rds_cluster', 'cluster_identifier'],
  'rds/DBClusterParameterGroup': ['aws_rds_cluster_parameter_group', 'name'],
  'rds/DBInstance': ['aws_db_instance', 'identifier'],
  'rds/DBParameterGroup': ['aws_db_parameter_group', 'name'],
  'route53/HostedZone': ['aws_route53_zone', 'id'],
  's3/Bucket': ['aws_s3_bucket', 'bucket'],
  'secretsmanager/Secret': ['aws_secretsmanager_secret', 'name'],
  'sns/Subscription': ['aws_sns_topic_subscription', 'arn'],
  'sns/Topic': ['aws_sns_topic', 'arn'],
  'sqs/Queue': ['aws_sqs_queue', 'name'],
};

export interface CommunityType {
  /** Terraform's. */
  readonly name: string;
  readonly attribute: string;
  /** AWS chooses the external name, so `metadata.name` is no default for it. */
  readonly isAssigned: boolean;
}

export function communityType({ group, kind }: KubeObject): CommunityType | undefined {
  const [, service] = /^(\w+)\.aws\.crossplane\.io$/.exec(group) ?? [];
  const [name, attribute] = own(KINDS, `${service}/${kind}`) ?? [];
  return name && attribute ? { name, attribute, isAssigned: attribute === 'id' || attribute === 'arn' } : undefined;
}
