import { asContext } from '../../../eval/operators.js';
import { RUN_DISCOVERY } from '../../../model/aws-call.js';
import { partitionValue } from '../../../model/environment.js';
import { listValue, NULL, stringValue, unknownValue, type Value } from '../../../model/value.js';
import type { Placement } from './nesting.js';

export function pseudoParameter(name: string, placement: Placement): Value | undefined {
  const { environment, deployed } = placement;
  // A nested stack's kro graph says them once.
  const inContext = (part: 'region' | 'account'): Value =>
    placement.nesting.length > 0 && environment[part].is === 'string'
      ? asContext(part, environment[part])
      : environment[part];
  switch (name) {
    case 'AWS::NoValue':
      return NULL;
    case 'AWS::Region':
      return inContext('region');
    case 'AWS::AccountId':
      return inContext('account');
    case 'AWS::Partition':
      return partitionValue(environment.region, 'name');
    case 'AWS::URLSuffix':
      return partitionValue(environment.region, 'dnsSuffix');
    case 'AWS::StackName':
      return stackName(placement);
    case 'AWS::StackId':
      return deployed?.id ? stringValue(deployed.id) : deployedOnly(name);
    case 'AWS::NotificationARNs':
      return deployed?.notificationArns ? listValue(deployed.notificationArns.map(stringValue)) : deployedOnly(name);
    default:
      return undefined;
  }
}

function stackName({ name, nesting }: Placement): Value {
  if (name !== undefined) return stringValue(name);
  if (nesting.length > 0) return deployedOnly(`the name of the nested stack ${nesting.join('/')}`);
  return unknownValue({ cause: 'environment', message: 'the stack name is not given', remedy: 'Pass --stack.' });
}

function deployedOnly(what: string): Value {
  return unknownValue({ cause: 'environment', message: `${what} is known only once deployed`, remedy: RUN_DISCOVERY });
}
