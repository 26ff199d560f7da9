import { ackArn, bySpec, convert, defineKind } from '../../mapping/index.js';

/** KMS reports the bare id. Given an ARN, the controller would point the alias again on every pass. */
const TARGET = convert('targetKeyID', (key) => {
  const isArn = key.value?.is === 'string' && key.value.value.startsWith('arn:');
  return isArn ? key.string()?.split('/').at(-1) : key;
});

export default defineKind('Alias', {
  facts: {
    name: { spec: 'name', partOf: { arn: /alias\/.+/ } },
    arn: ackArn({ built: 'arn:{partition}:kms:{region}:{account}:{name}', live: 'AliasArn' }),
    keyID: { spec: 'targetKeyID' },
    keyARN: { built: 'arn:{partition}:kms:{region}:{account}:key/{keyID}' },
  },
  identity: bySpec('name'),
  awsOwned: { facts: { name: /^alias\/aws\// } },
  changedOnlyBy: /^(aws_kms_|AWS::KMS::)/,
  fields: {
    targetKeyID: { ifOmitted: 'rewritten', refersTo: 'kms/Key' },
  },

  terraform: {
    sources: [
      {
        type: 'aws_kms_alias',
        attributes: { id: 'name', name: 'name', arn: 'arn', target_key_arn: 'keyARN' },
        rules: { target_key_id: TARGET },
      },
    ],
  },

  cloudformation: {
    sources: [
      { type: 'AWS::KMS::Alias', attributes: { Ref: 'name' }, rules: { AliasName: 'name', TargetKeyId: TARGET } },
    ],
  },

  live: {
    find: [{ call: 'kms list-aliases', each: "Aliases[?!starts_with(AliasName, 'alias/aws/')].AliasName", as: 'name' }],
    reads: [{ call: 'kms list-aliases', pick: 'Aliases', where: { AliasName: '{name}' } }],
    rules: { AliasName: 'name' },
  },
});
