import { EvaluationError } from '../../../eval/call.js';
import { mapValue, type Value } from '../../../model/value.js';
import { type FunctionTable, fixed, textResult } from './define.js';
import { toText } from './scalars.js';

type Arn = Readonly<Record<'partition' | 'service' | 'region' | 'account_id' | 'resource', string>>;

export const AWS_PROVIDER_FUNCTIONS: FunctionTable = {
  'provider::aws::arn_build': fixed([toText, toText, toText, toText, toText], (...parts) =>
    textResult(['arn', ...parts].join(':')),
  ),
  'provider::aws::arn_parse': fixed([toArn], (arn) =>
    mapValue(Object.entries(arn).map(([name, text]) => [name, textResult(text)])),
  ),
  'provider::aws::trim_iam_role_path': fixed([toArn], trimRolePath),
};

function toArn(value: Value): Arn {
  const [prefix, partition = '', service = '', region = '', account_id = '', ...resource] = toText(value).split(':');
  if (prefix !== 'arn' || resource.length === 0) throw new EvaluationError(`"${toText(value)}" is not an ARN`);
  return { partition, service, region, account_id, resource: resource.join(':') };
}

function trimRolePath({ partition, service, region, account_id, resource }: Arn): Value {
  if (service !== 'iam' || region !== '' || !resource.startsWith('role/')) {
    throw new EvaluationError('the ARN is not that of an IAM role');
  }
  return textResult(`arn:${partition}:iam::${account_id}:role/${resource.split('/').at(-1)}`);
}
