import type { Kind, Service } from '../mapping/index.js';
import acm from './acm/index.js';
import apigateway from './apigateway/index.js';
import apigatewayv2 from './apigatewayv2/index.js';
import applicationautoscaling from './applicationautoscaling/index.js';
import athena from './athena/index.js';
import autoscaling from './autoscaling/index.js';
import backup from './backup/index.js';
import cloudfront from './cloudfront/index.js';
import cloudtrail from './cloudtrail/index.js';
import cloudwatch from './cloudwatch/index.js';
import cloudwatchlogs from './cloudwatchlogs/index.js';
import cognitoidentityprovider from './cognitoidentityprovider/index.js';
import documentdb from './documentdb/index.js';
import dynamodb from './dynamodb/index.js';
import ec2 from './ec2/index.js';
import ecr from './ecr/index.js';
import ecs from './ecs/index.js';
import efs from './efs/index.js';
import eks from './eks/index.js';
import elasticache from './elasticache/index.js';
import elbv2 from './elbv2/index.js';
import eventbridge from './eventbridge/index.js';
import iam from './iam/index.js';
import kafka from './kafka/index.js';
import kinesis from './kinesis/index.js';
import kms from './kms/index.js';
import lambda from './lambda/index.js';
import memorydb from './memorydb/index.js';
import mq from './mq/index.js';
import networkfirewall from './networkfirewall/index.js';
import opensearchserverless from './opensearchserverless/index.js';
import opensearchservice from './opensearchservice/index.js';
import pipes from './pipes/index.js';
import prometheusservice from './prometheusservice/index.js';
import rds from './rds/index.js';
import route53 from './route53/index.js';
import route53resolver from './route53resolver/index.js';
import s3 from './s3/index.js';
import s3control from './s3control/index.js';
import secretsmanager from './secretsmanager/index.js';
import ses from './ses/index.js';
import sfn from './sfn/index.js';
import sns from './sns/index.js';
import sqs from './sqs/index.js';
import ssm from './ssm/index.js';
import wafv2 from './wafv2/index.js';

export const SERVICES: readonly Service[] = [
  acm,
  apigateway,
  apigatewayv2,
  applicationautoscaling,
  athena,
  autoscaling,
  backup,
  cloudfront,
  cloudtrail,
  cloudwatch,
  cloudwatchlogs,
  cognitoidentityprovider,
  documentdb,
  dynamodb,
  ec2,
  ecr,
  ecs,
  efs,
  eks,
  elasticache,
  elbv2,
  eventbridge,
  iam,
  kafka,
  kinesis,
  kms,
  lambda,
  memorydb,
  mq,
  networkfirewall,
  opensearchserverless,
  opensearchservice,
  pipes,
  prometheusservice,
  rds,
  route53,
  route53resolver,
  s3,
  s3control,
  secretsmanager,
  ses,
  sfn,
  sns,
  sqs,
  ssm,
  wafv2,
];

export const KINDS: readonly Kind[] = SERVICES.flatMap((service) => service.kinds);

/** By `service/Kind`. */
export const KINDS_BY_ID: ReadonlyMap<string, Kind> = new Map(KINDS.map((kind) => [kind.id, kind]));
