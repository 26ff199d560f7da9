import { expect, it } from 'vitest';
import { afterDiscovery, expectDialectsToAgree } from './deployed.js';

it('maps both dialects alike', async () => {
  const { terraform } = await expectDialectsToAgree('cognitoidentityprovider', {
    'aws_cognito_user_pool.users': 'Users',
  });
  expect(terraform.object('aws_cognito_user_pool.users').spec).toEqual({
    name: 'users',
    policies: { passwordPolicy: { minimumLength: 12 } },
    tags: { Team: 'shop' },
  });
});

it('holds a user pool even after discovery', async () => {
  const { reasons } = await afterDiscovery('cognitoidentityprovider', 'aws_cognito_user_pool.users', {
    'cognito-idp list-user-pools --max-results 60': { UserPools: [{ Id: 'p1' }] },
    'cognito-idp describe-user-pool --user-pool-id p1': {
      UserPool: { Id: 'p1', Name: 'users', UserPoolTags: { Team: 'shop' } },
    },
  });
  expect(reasons).toEqual([expect.stringContaining('userPoolTags')]);
});
