import { concat } from '../../../eval/operators.js';
import { listValue, type MapValue, mapValue, printableText, stringValue, type Value } from '../../../model/value.js';
import type { UpjetType } from './table.js';

const EC2_ID = /^[a-z-]+-[0-9a-f]{8,17}$/;
const ARN = /^arn:.*/;
const UUID = /^(mrk-[0-9a-f]{32}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})$/;

/**
 * Where AWS chooses the id, a Composition often sets the external name to a plain name all the same, and the provider
 * replaces it. Each pattern picks out what Terraform imports by.
 */
const IDS: readonly (readonly [type: RegExp, id: RegExp])[] = [
  [/^aws_sqs_/, /^https?:\/\/.*/],
  [/^aws_opensearch_domain$/, /(?<=^arn:.*:domain\/).*/],
  // Since version 5 of the Terraform provider its id is the resource id, which no call takes as a name.
  [/^aws_db_instance$/, /^(?!db-[A-Z0-9]{20,}$).*/],
  [/^aws_(acm|lb|msk|secretsmanager|sns|ecs_task|iam_openid|iam_service_linked|networkfirewall|prometheus_rule)/, ARN],
  [/^aws_lambda_code_signing_config$/, ARN],
  [/^aws_(backup_plan|cloudfront_\w+_policy|kms_key|lambda_event_source_mapping|route53_health_check)$/, UUID],
  [/^aws_backup_selection$/, /^([0-9a-f-]{36}\|)?[0-9a-f-]{36}$/],
  [/^aws_(api_gateway_(api_key|rest_api)|apigatewayv2_api)$/, /^[a-z0-9]{10}$/],
  [/^aws_(api_gateway|apigatewayv2)_vpc_link$/, /^[a-z0-9]{6}$/],
  [/^aws_cloudfront_(distribution|origin_access_control)$/, /^E[A-Z0-9]+$/],
  [/^aws_cloudfront_vpc_origin$/, /^vo_\w+$/],
  [/^aws_cognito_user_pool$/, /^[a-z-]+-\d+_[0-9A-Za-z]+$/],
  [/^aws_route53_resolver_(endpoint|query_log|rule)/, /^(rslvr-[a-z]+|rqlca?)-[0-9a-f]+$/],
  [/^aws_ssm_patch_baseline$/, /^pb-[0-9a-f]{17}$/],
  [/^aws_(mq_broker|prometheus_(workspace|alert_manager_definition))$/, /^(b|ws)-[0-9a-f-]{36}$/],
  [/^aws_s3_access_point$/, /^\d{12}:.+/],
  [/^aws_route53_zone$/, /^Z[A-Z0-9]+$/],
  [/^aws_(default_|ec2_|efs_|vpc|subnet|eip|instance|flow_log|launch_template|network_acl|route_table)/, EC2_ID],
  [/^aws_(security_group|\w*(internet|nat)_gateway)$/, EC2_ID],
];

/** The import id in an external name that AWS chose. Undefined if it cannot be one. */
export function importIdIn(type: string, externalName: string | undefined): string | undefined {
  const pattern = IDS.find(([types]) => types.test(type))?.[1];
  return externalName === undefined || !pattern ? externalName : pattern.exec(externalName)?.[0];
}

/** The value of the argument that the external name sets. */
export function nameFrom({ name }: UpjetType, externalName: Value): Value {
  const lacksPrefix = name === 'aws_kms_alias' && !printableText(externalName)?.startsWith('alias/');
  return lacksPrefix ? concat([stringValue('alias/'), externalName]) : externalName;
}

/** `path` may lead into a single block. */
export function withArgument(attributes: MapValue, path: string, value: Value): MapValue {
  const [head = '', inner] = path.split('.');
  const blocks = attributes.entries.get(head);
  if (inner === undefined) return { ...attributes, entries: new Map(attributes.entries).set(head, value) };
  if (blocks?.is === 'unknown') return attributes;
  const [block] = blocks?.is === 'list' ? blocks.items : [];
  return withArgument(
    attributes,
    head,
    listValue([withArgument(block?.is === 'map' ? block : mapValue(), inner, value)]),
  );
}
