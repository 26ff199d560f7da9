import { isScalar, scalarText, type Value } from '../model/value.js';

// What another resource reads of an argument is what the provider stored, and the provider or AWS may have changed it:
// an issuer loses its scheme, a zone its last dot, a set its order. `test/lab/as-written.test.ts` applies awkward values.

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** They exist only to be read back, in `terraform_data`, `null_resource` and the `time` and `random` providers. */
const PASSED_ON = words('input keepers triggers triggers_replace');

const KEPT = words(`
  api_id availability_zone cidr_block description family hash_key http_method instance_type ip_family key
  key_name path range_key region resource_id rest_api_id route_table_id scalable_dimension security_group_id
  service_namespace stage_name status_code subnet_id tags user_name username vpc_id`);

/** Kept in one type, where another would turn the same argument into an ARN or a fuller version. */
const KEPT_IN_TYPE = words(`
  aws_eks_cluster.version aws_lambda_function.function_name aws_lambda_function.role aws_ssm_parameter.type
  aws_ssm_parameter.value aws_iam_instance_profile.role aws_iam_role_policy_attachment.role`);

/** Kept by the services below. Others may fold them to lower case, or treat them as DNS names. */
const NAMES = words('bucket cluster_identifier cluster_name domain domain_name engine identifier name');
const KEEPS_NAMES =
  /^aws_(api_gateway_rest_api|apigatewayv2_api|cloudwatch|dynamodb|ecs|eks|iam|kinesis|kms|secretsmanager|security_group|sfn|sns|sqs|ssm)(_|$)/;
const NEEDS_NO_FOLDING = /^[a-z0-9_/-]+(\.[a-z0-9_/-]+)*$/;

/** The provider stores the protocol 6 as `tcp`, and the version 8.0 as `8.0.36`. */
const TEXT_AS_NUMBER = /protocol$|version$/;

/** Whether a declared argument can stand in for the attribute of that name. Both are in Terraform's dialect. */
export function isLeftAsWritten(type: string, name: string, argument: Value): boolean {
  if (PASSED_ON.has(name)) return true;
  if (!type.startsWith('aws_')) return false;
  if (argument.is === 'list') return name === 'client_id_list' && argument.items.length === 1;
  if (KEPT.has(name) || KEPT_IN_TYPE.has(`${type}.${name}`)) return true;
  if (!NAMES.has(name)) return argument.is === 'bool' || (argument.is === 'number' && !TEXT_AS_NUMBER.test(name));
  // The id of another resource has been through the provider already.
  if (KEEPS_NAMES.test(type) || argument.refersTo?.attribute === 'id') return true;
  return isScalar(argument) && NEEDS_NO_FOLDING.test(scalarText(argument));
}
