import { describe, expect, it } from 'vitest';
import { discovered } from '../support/discovered.js';
import { fixture, planOf, twinPlans } from './support.js';

const SPEC = {
  name: 'shop/database',
  description: "The shop's database login",
  tags: [{ key: 'Team', value: 'shop' }],
};

describe('Secret', () => {
  it('is the same in both dialects and in state, and never holds the value', async () => {
    const { specs } = await twinPlans('secretsmanager');
    expect(specs('aws_secretsmanager_secret.database', 'Database')).toEqual([SPEC, SPEC]);
    const { object } = await planOf(fixture('secretsmanager', 'state'));
    expect(object('aws_secretsmanager_secret.database').verdict).toBe('ready');
    expect(object('aws_secretsmanager_secret.database').spec).toEqual(SPEC);
  });

  it.each([
    [{}, 'ready'],
    [{ DeletedDate: '2031-01-01T00:00:00+00:00' }, 'observe'],
    [{ OwningService: 'rds' }, 'skipped'],
  ])('with %j in AWS is %s', async (more, verdict) => {
    const replies = { 'secretsmanager describe-secret --secret-id webhook': { Name: 'webhook', ...more } };
    const { entry } = await planOf(fixture('secretsmanager', 'cloudformation'), { discovered: discovered(replies) });
    expect(entry('Webhook').verdict).toBe(verdict);
  });
});
