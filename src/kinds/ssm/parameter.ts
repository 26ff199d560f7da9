import {
  ackArn,
  all,
  bySpec,
  convert,
  defineKind,
  type Input,
  type RuleResult,
  together,
  toolOnly,
} from '../../mapping/index.js';
import type { Skip } from '../../model/estate.js';
import type { Value } from '../../model/value.js';
import { links, neighbour } from '../common-writers.js';

const DESCRIBE = 'ssm describe-parameters --parameter-filters Key=Name,Values={name}';
const IMAGE_BUILDER = neighbour(
  'EC2 Image Builder',
  links({
    aws_imagebuilder_distribution_configuration: ['distribution.ssm_parameter_configuration.parameter_name'],
    'AWS::ImageBuilder::DistributionConfiguration': ['Distributions.SsmParameterConfigurations.ParameterName'],
  }),
);

const SECURE: Skip = {
  reason: 'A SecureString would have to stand in the manifest in plain text, and any other value overwrites it.',
  alternative: 'Keep it in the IaC or release it unmanaged, and read it with the External Secrets Operator.',
};
// Not even a read-only manifest is written: a value that is set outside the code is often a secret.
const CHANGED_ELSEWHERE: Skip = {
  reason: 'Others change its value, and ACK would keep setting it back.',
  alternative: 'Keep it in the IaC, release it unmanaged, or let git own the value with takeOver in ack-adopt.yaml.',
};

/** State marks every parameter's value as sensitive. If the source marks a plain one, the planner marks it again. */
function storedValue(parameter: Input): Value | undefined {
  const plain = parameter.get('insecure_value');
  const value = (plain.isSet() ? plain : parameter.get('value')).take();
  const isPlain = ['String', 'StringList'].includes(parameter.get('type').string() ?? '');
  return value && isPlain ? { ...value, secret: undefined } : value;
}

/** While the type is unknown, `value` may be that of a SecureString. */
function declaredValue(parameter: Input): RuleResult {
  const type = parameter.get('type').value;
  const value = parameter.get('value');
  const mayBeSecure = type?.is === 'unknown' && value.value !== undefined && value.value.is !== 'null';
  if (mayBeSecure) return { is: 'unknown', why: type.why, secret: value.take()?.secret };
  return [value, parameter.get('insecure_value')];
}

export default defineKind('Parameter', {
  // The value is no fact: a fact comes from the best evidence, and would lose the source's mark of secrecy.
  facts: {
    name: { spec: 'name' },
    // The ARN has one slash before the name, whether or not the name starts with one, so no template gives it.
    arn: ackArn({ live: 'ARN' }),
    type: { spec: 'type' },
  },
  identity: bySpec('name'),
  awsOwned: { facts: { name: /^\/aws\// } },
  fields: {
    value: { ifOmitted: 'rewritten', writtenBy: [IMAGE_BUILDER] },
    type: 'rewritten',
    dataType: { ifOmitted: 'rewritten', default: 'text' },
    allowedPattern: 'ignored',
    description: 'ignored',
    keyID: 'ignored',
    policies: { ifOmitted: 'ignored', unread: true },
    tags: 'ignored',
    tier: 'ignored',
  },
  skip: (spec, { sharedPaths }) => {
    if (spec.get('type').string() === 'SecureString') return SECURE;
    return sharedPaths.includes('value') ? CHANGED_ELSEWHERE : undefined;
  },

  terraform: {
    sources: [
      {
        type: 'aws_ssm_parameter',
        attributes: { id: 'name', name: 'name', arn: 'arn' },
        rules: {
          'value + insecure_value': together('value', (parameter, { layer }) =>
            layer === 'state' ? storedValue(parameter) : declaredValue(parameter),
          ),
          value_wo: convert('value', (value) => value.refuse('is write-only, so it may be a secret')),
          ...all(['overwrite', 'value_wo_version', 'arn'], toolOnly('It steers Terraform only.')),
        },
      },
    ],
  },

  cloudformation: {
    sources: [{ type: 'AWS::SSM::Parameter', attributes: { Ref: 'name', Type: 'type' } }],
  },

  live: {
    find: [{ call: 'ssm describe-parameters', each: "Parameters[?Type != 'SecureString'].Name", as: 'name' }],
    reads: [
      { call: DESCRIBE, pick: 'Parameters[0]' },
      // The value of a SecureString is never asked for, not even encrypted.
      {
        as: 'Value',
        using: { call: DESCRIBE, each: "Parameters[?Type != 'SecureString'].Name", as: 'name' },
        call: 'ssm get-parameter --name {name}',
        pick: 'Parameter.Value',
      },
      {
        as: 'Tags',
        call: 'ssm list-tags-for-resource --resource-type Parameter --resource-id {name}',
        pick: 'TagList',
      },
    ],
    rules: { Policies: toolOnly('SSM reports them in another form than it takes.') },
  },
});
