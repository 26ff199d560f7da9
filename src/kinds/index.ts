import type { Kind } from '../mapping/index.js';
import dynamodb from './dynamodb/index.js';
import ec2 from './ec2/index.js';
import ecr from './ecr/index.js';
import eks from './eks/index.js';
import elasticache from './elasticache/index.js';
import iam from './iam/index.js';
import kafka from './kafka/index.js';
import kms from './kms/index.js';
import opensearchservice from './opensearchservice/index.js';
import rds from './rds/index.js';
import route53 from './route53/index.js';
import s3 from './s3/index.js';
import secretsmanager from './secretsmanager/index.js';
import sns from './sns/index.js';
import sqs from './sqs/index.js';
import ssm from './ssm/index.js';

export const KINDS: readonly Kind[] = [
  // One line for each service.
  ...dynamodb,
  ...ec2,
  ...ecr,
  ...eks,
  ...elasticache,
  ...iam,
  ...kafka,
  ...kms,
  ...opensearchservice,
  ...rds,
  ...route53,
  ...s3,
  ...secretsmanager,
  ...sns,
  ...sqs,
  ...ssm,
];
