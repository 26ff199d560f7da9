import type { Input, RuleContext, RuleResult } from '../../mapping/index.js';

const KEY_ID = /^(mrk-[0-9a-f]{32}|[0-9a-f-]{36})$/;

/** The controller compares the key with the ARN that DynamoDB reports, so an id or an alias would always differ. */
function keyArn(key: Input, { text }: RuleContext): RuleResult {
  if (key.value?.is !== 'string' || /^(arn:.*:key\/.*)?$/.test(key.value.value)) return key;
  const name = key.string() ?? '';
  if (name === 'alias/aws/dynamodb') return undefined;
  if (KEY_ID.test(name)) return text(`arn:{partition}:kms:{region}:{account}:key/${name}`);
  return key.refuse('is an alias, and only evidence shows the key behind it');
}

/** A table under DynamoDB's own key has no encryption settings at all. */
export function encryptionOf(enabled: Input, key: Input, context: RuleContext): RuleResult {
  if (enabled.boolean()) return { enabled: true, sseType: 'KMS', kmsMasterKeyID: keyArn(key, context) };
  key.take();
  return undefined;
}
