import { describe, expect, it } from 'vitest';
import { discovered } from '../support/discovered.js';
import { fixture, planOf, twinPlans } from './support.js';

function key(KeyId, KeyManager) {
  return {
    [`kms describe-key --key-id ${KeyId}`]: { KeyMetadata: { KeyId, KeyManager, Description: 'Shop data' } },
    [`kms list-resource-tags --key-id ${KeyId}`]: { Tags: [{ TagKey: 'Team', TagValue: 'shop' }] },
    [`kms get-key-policy --key-id ${KeyId} --policy-name default`]: { Policy: '{}' },
    [`kms get-key-rotation-status --key-id ${KeyId}`]: { KeyRotationEnabled: true },
  };
}

describe('Key and Alias', () => {
  it('are the same in both dialects, and a key with no id needs discovery', async () => {
    const { specs, terraform } = await twinPlans('kms');
    const [spec, twin] = specs('aws_kms_key.data', 'Data');
    expect(twin).toEqual(spec);
    expect(spec).toMatchObject({ enableKeyRotation: true, tags: [{ tagKey: 'Team', tagValue: 'shop' }] });
    expect(terraform.object('aws_kms_key.data').verdict).toBe('needs-discovery');
    const alias = { name: 'alias/shop-data', targetKeyRef: { from: { name: 'data' } } };
    expect(specs('aws_kms_alias.data', 'DataAlias')).toEqual([alias, alias]);
  });

  it('point the alias at the bare key id, though the source gives the ARN', async () => {
    const { object } = await planOf(fixture('kms', 'state'));
    const { keyID } = object('aws_kms_key.data').adoptionFields;
    expect(keyID).toMatch(/^[0-9a-f-]{36}$/);
    expect(object('aws_kms_alias.data')).toMatchObject({ verdict: 'ready', spec: { targetKeyID: keyID } });
  });

  it("never take one of AWS's keys for ours", async () => {
    const listing = { 'kms list-keys': { Keys: [{ KeyId: 'theirs' }, { KeyId: 'ours' }] } };
    const replies = { ...listing, ...key('theirs', 'AWS'), ...key('ours', 'CUSTOMER') };
    const { object } = await planOf(fixture('kms', 'terraform'), { discovered: discovered(replies) });
    expect(object('aws_kms_key.data')).toMatchObject({ verdict: 'ready', adoptionFields: { keyID: 'ours' } });
  });
});
