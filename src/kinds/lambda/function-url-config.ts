import {
  bySpec,
  defineKind,
  erases,
  type Input,
  into,
  noField,
  type Rules,
  together,
  unless,
} from '../../mapping/index.js';
import {
  FUNCTION_ARN,
  listFunctions,
  nameIn,
  qualifiedName,
  qualifiedNameIn,
  toQualifiedName,
} from './function-name.js';

/** An alias goes into `functionName`, as `name:alias`, so that one key tells a function's URLs apart. */
function targetRules(name: string, qualifier: string): Rules {
  return {
    [`${name} + ${qualifier}`]: together('functionName', (own) => {
      const alias = own.get(qualifier).string();
      return alias === undefined ? qualifiedName(own.get(name)) : `${nameIn(own.get(name))}:${alias}`;
    }),
  };
}

function isConfirmed(target: string, live: Input | undefined): boolean {
  return live !== undefined && qualifiedNameIn(live.get('FunctionArn')) === target;
}

export default defineKind('FunctionURLConfig', {
  facts: {
    functionName: { spec: 'functionName' },
    functionArn: { status: 'functionARN', built: `${FUNCTION_ARN}{functionName}`, live: 'FunctionArn' },
    url: { status: 'functionURL', live: 'FunctionUrl' },
  },
  identity: bySpec('functionName'),
  fields: {
    functionName: { refersTo: 'lambda/Function' },
    authType: erases('change who may call the URL'),
    cors: 'rewritten',
    qualifier: 'ignored',
  },
  holds: [
    (spec, { live }) => {
      const name = spec.get('functionName');
      const target = name.value?.is === 'unknown' ? undefined : name.string();
      return target?.includes(':') && !isConfirmed(target, live)
        ? "Discovery must show that AWS finds the alias's URL by this name, or ACK might change the function's."
        : undefined;
    },
  ],

  terraform: {
    sources: [
      {
        type: 'aws_lambda_function_url',
        attributes: { function_arn: 'functionArn', function_url: 'url' },
        rules: {
          ...targetRules('function_name', 'qualifier'),
          authorization_type: 'authType',
          cors: into('cors', { max_age: unless(0, 'maxAge') }),
          invoke_mode: noField(),
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::Lambda::Url',
        attributes: { Ref: 'functionArn', FunctionArn: 'functionArn', FunctionUrl: 'url' },
        physicalId: [`${FUNCTION_ARN}{functionName}`],
        rules: { ...targetRules('TargetFunctionArn', 'Qualifier'), InvokeMode: noField() },
      },
    ],
  },

  live: {
    find: [listFunctions('functionName')],
    reads: [
      { call: 'lambda get-function-url-config --function-name {functionName}', absent: ['ResourceNotFoundException'] },
    ],
    rules: { FunctionArn: toQualifiedName },
    match: ['functionName'],
  },
});
