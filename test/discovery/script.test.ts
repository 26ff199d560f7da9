import { existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readDiscovery } from '../../src/evidence/discovery.js';
import { digestOf } from '../../src/model/digest.js';
import { discoverScript, discoveryPolicy } from '../../src/render/discover/index.js';
import { Workspace } from '../../src/workspace/workspace.js';
import { planOf } from '../kinds/support.js';
import { roleReplies, roleSource, SECRET, scriptFor, signedIn } from './support.js';

describe.skipIf(process.platform === 'win32')('discover.sh', () => {
  test('prints its usage for --help, and asks AWS nothing', async () => {
    const script = await scriptFor(roleSource('a', 'name = "a"'));
    const { status, stdout, stderr } = script.run({}, '--help');
    expect([status, stderr, readFileSync(script.at('calls.log'), 'utf8')]).toEqual([0, '', '']);
    expect(stdout).toMatch(/^Saves read-only.*usage: discover.sh DIR.*DISCOVER_JOBS.*could not start\.\n$/s);
  });

  test.each([
    ['db', 'db.shop.example.'],
    ['*', '\\052.shop.example.'],
  ])('reads all of the record %s, though the listing does not spell out its key', async (label, Name) => {
    const record = `zone_id = "Z1"\n name = "${label}.shop.example."\n type = "A"\n ttl = 60\n records = ["192.0.2.1"]`;
    const script = await scriptFor(`resource "aws_route53_record" "it" {\n ${record}\n}`);
    script.run({
      'route53 list-resource-record-sets --hosted-zone-id Z1': {
        ResourceRecordSets: [{ Name, Type: 'A', TTL: 60, ResourceRecords: [{ Value: '192.0.2.1' }] }],
      },
      'route53 list-hosted-zones': { HostedZones: [{ Id: '/hostedzone/Z1', Name: 'shop.example.' }] },
    });
    expect((await script.replan()).entry('aws_route53_record.it')).toMatchObject({ verdict: 'ready' });
  });

  test.each([
    ['no marker', {}],
    ['the same marker', { NextMarker: 'b' }],
  ])('pages a WAF listing to its end, which has %s', async (_, end) => {
    const script = await scriptFor(
      'resource "aws_wafv2_ip_set" "it" {\n name = "b"\n scope = "REGIONAL"\n ip_address_version = "IPV4"\n}',
    );
    const list = 'wafv2 list-ip-sets --scope REGIONAL';
    const tags = 'wafv2 list-tags-for-resource --resource-arn arn:b';
    const { status } = script.run({
      [list]: { IPSets: [{ Name: 'a', Id: '1' }], NextMarker: 'a' },
      [`${list} --next-marker=a`]: { IPSets: [{ Name: 'b', Id: '2' }], NextMarker: 'b' },
      [`${list} --next-marker=b`]: { IPSets: [], ...end },
      'wafv2 get-ip-set --scope REGIONAL --name b --id 1': 'WAFNonexistentItemException',
      'wafv2 get-ip-set --scope REGIONAL --name b --id 2': {
        IPSet: { Name: 'b', Id: '2', ARN: 'arn:b', IPAddressVersion: 'IPV4', Addresses: [] },
      },
      [tags]: { NextMarker: 'n', TagInfoForResource: { TagList: [{ Key: 'a', Value: '1' }] } },
      [`${tags} --next-marker=n`]: { NextMarker: '', TagInfoForResource: { TagList: [{ Key: 'b', Value: '2' }] } },
    });
    expect(status).toBe(0);
    expect((await script.replan()).object('aws_wafv2_ip_set.it')).toMatchObject({
      adoptionFields: { id: '2' },
      spec: { tags: [{ key: 'a' }, { key: 'b' }] },
    });
  });

  test('pages the user pools, and takes no part of the list for all of it', async () => {
    const script = await scriptFor('resource "aws_cognito_user_pool" "it" { name = "b" }');
    const list = 'cognito-idp list-user-pools --max-results 60';
    const pool = (Id: string) => ({
      [`cognito-idp describe-user-pool --user-pool-id ${Id}`]: { UserPool: { Id, Name: Id } },
    });
    const first = { [list]: { UserPools: [{ Id: 'a' }], NextToken: 'x/y=' }, ...pool('a'), ...pool('b') };
    const idOf = async () => (await script.replan()).object('aws_cognito_user_pool.it').adoptionFields?.id;
    expect([script.run(first).status, await idOf()]).toEqual([1, undefined]);
    script.run({ ...first, [`${list} --next-token=x/y=`]: { UserPools: [{ Id: 'b' }] } });
    expect(await idOf()).toBe('b');
  });

  test("pages CloudFront's listings, whose marker is inside the list", async () => {
    const script = await scriptFor(`resource "aws_cloudfront_vpc_origin" "it" {
      vpc_origin_endpoint_config { name = "api" }
    }`);
    const list = 'cloudfront list-vpc-origins';
    const origin = (Id: string) => ({
      [`cloudfront get-vpc-origin --id ${Id}`]: { VpcOrigin: { Id, VpcOriginEndpointConfig: { Name: 'api' } } },
      [`cloudfront list-tags-for-resource --resource arn:aws:cloudfront::123456789012:vpcorigin/${Id}`]: { Tags: {} },
    });
    const page = (Id: string, more: object) => ({ VpcOriginList: { ...more, Items: [{ Id }] } });
    const first = { [list]: page('vo_a', { IsTruncated: true, NextMarker: 'm' }), ...origin('vo_a') };
    const idOf = async () => (await script.replan()).object('aws_cloudfront_vpc_origin.it').adoptionFields?.id;
    expect([script.run(first).status, await idOf()]).toEqual([1, undefined]);

    const other = { VpcOrigin: { Id: 'vo_b', VpcOriginEndpointConfig: { Name: 'web' } } };
    const second = { [`${list} --marker=m`]: page('vo_b', { IsTruncated: false }), ...origin('vo_b') };
    const { status, calls } = script.run({ ...first, ...second, 'cloudfront get-vpc-origin --id vo_b': other });
    expect(calls).toContain('cloudfront get-vpc-origin --id vo_b');
    expect([status, await idOf()]).toEqual([0, 'vo_a']);
  });

  test("saves only a digest of a patch repository's configuration", async () => {
    const script = await scriptFor('resource "aws_ssm_patch_baseline" "it" { name = "it" }');
    const Configuration = `[ours]\npassword=${SECRET}`;
    script.run({
      'ssm describe-patch-baselines --filters Key=OWNER,Values=Self': {
        BaselineIdentities: [{ BaselineId: 'pb-0a', BaselineName: 'it' }],
      },
      'ssm get-patch-baseline --baseline-id pb-0a': { Name: 'it', Sources: [{ Name: 'ours', Configuration }] },
    });
    const folder = script.at('found/calls');
    const saved = readdirSync(folder).map((file) => readFileSync(`${folder}/${file}`, 'utf8'));
    expect(saved.join()).toContain(digestOf(Configuration));
    expect(saved.join()).not.toContain(SECRET);
  });

  test("pages a vault's tags, so that none is lost", async () => {
    const script = await scriptFor('resource "aws_backup_vault" "it" { name = "it" }');
    const tags = 'backup list-tags --resource-arn arn:aws:backup:eu-west-1:123456789012:backup-vault:it';
    script.run({
      'backup list-backup-vaults': { BackupVaultList: [{ BackupVaultName: 'it' }] },
      [tags]: { Tags: { a: '1' }, NextToken: 'n' },
      [`${tags} --next-token=n`]: { Tags: { b: '2' } },
    });
    const { verdict, spec } = (await script.replan()).object('aws_backup_vault.it');
    expect([verdict, spec.tags]).toEqual(['ready', { a: '1', b: '2' }]);
  });

  test('masks every page as it does the first', async () => {
    const script = await scriptFor(
      `resource "aws_backup_vault" "it" {\n name = "it"\n tags = { Token = sensitive("${SECRET}") }\n}`,
    );
    const tags = 'backup list-tags --resource-arn arn:aws:backup:eu-west-1:123456789012:backup-vault:it';
    script.run({
      'backup list-backup-vaults': { BackupVaultList: [{ BackupVaultName: 'it' }] },
      [tags]: { Tags: { a: '1' }, NextToken: 'n' },
      [`${tags} --next-token=n`]: { Tags: { Token: SECRET } },
    });
    expect(script.saved()).toContain('"Token": "****"');
    expect(script.saved()).not.toContain(SECRET);
  });

  test("pages a bucket's configurations", async () => {
    const script = await scriptFor('resource "aws_s3_bucket" "it" { bucket = "it" }');
    const list = 's3api list-bucket-metrics-configurations --bucket it';
    script.run({
      's3api list-buckets': { Buckets: [{ Name: 'it' }] },
      [list]: { IsTruncated: true, NextContinuationToken: 'n', MetricsConfigurationList: [{ Id: 'a' }] },
      [`${list} --continuation-token=n`]: { IsTruncated: false, MetricsConfigurationList: [{ Id: 'b' }] },
    });
    const { discovery } = readDiscovery(new Workspace(script.at()), 'found');
    expect(discovery.reply({ region: 'eu-west-1', args: list.split(' ') })).toMatchObject({
      body: { MetricsConfigurationList: [{ Id: 'a' }, { Id: 'b' }] },
    });
  }, 60_000);

  test('reads only the candidates that fit a prefix, each once, within its policy', async () => {
    const name = `web-${'0'.repeat(26)}`;
    const script = await scriptFor(roleSource('a', 'name_prefix = "web-"') + roleSource('b', 'name = "web-b"'));
    const inline = {
      'iam get-role-policy --role-name web-b --policy-name a"\\b': { PolicyName: 'a"\\b', PolicyDocument: { Id: 'y' } },
    };
    const replies = {
      'iam list-roles': { Roles: [name, 'web-b', 'other'].map((RoleName) => ({ RoleName })) },
      ...roleReplies(name),
      ...roleReplies('web-b', {}, ['a"\\b']),
      ...inline,
    };

    expect(script.run(replies)).toMatchObject({ status: 0, calls: Object.keys(replies).sort() });
    expect((await script.replan()).plan.objects.map(({ verdict }) => verdict)).toEqual(['ready', 'ready']);
    expect(readFileSync(script.at('found/.gitignore'), 'utf8')).toBe('*\n');
    expect(discoveryPolicy(script.plan).Statement[0].Action).toEqual([
      'iam:GetRole',
      'iam:GetRolePolicy',
      'iam:ListAttachedRolePolicies',
      'iam:ListRolePolicies',
      'iam:ListRoles',
      'sts:GetCallerIdentity',
    ]);
  });

  test('tells "there is none" from "denied", resumes, and starts afresh once finished', async () => {
    const script = await scriptFor(roleSource('a', 'name = "a"') + roleSource('gone', 'name = "gone"'));
    const attached = 'iam list-attached-role-policies --role-name a';
    const gone = 'iam get-role --role-name gone';
    const replies = { ...roleReplies('a'), [gone]: 'NoSuchEntity' };

    const denied = script.run({ ...replies, [attached]: 'AccessDenied' });
    expect(denied.status).toBe(1);
    expect(denied.stderr).toContain(`denied, AccessDenied: aws ${attached} --region eu-west-1`);
    expect(denied.stderr).not.toContain('gone');
    const { object, plan } = await script.replan();
    expect([object('aws_iam_role.a').verdict, object('aws_iam_role.gone').verdict]).toEqual([
      'observe',
      'needs-discovery',
    ]);
    expect(plan.diagnostics.map(({ code }) => code)).toContain('unfinished-discovery');

    expect(script.run(replies)).toMatchObject({ status: 0, calls: [gone, attached] });
    expect(script.run(replies).calls).toHaveLength(4);
  });

  test('records when it started, also when it resumes, and does not resume after 12 hours', async () => {
    const script = await scriptFor(roleSource('a', 'name = "a"'));
    const replies = { ...roleReplies('a'), 'iam list-role-policies --role-name a': 'AccessDenied' };
    const startedAt = () => JSON.parse(readFileSync(script.at('found/ack-adopt-discovery'), 'utf8')).startedAt;
    const before = Date.now() - 1000;
    expect(script.run(replies).stderr).not.toContain('Resuming');
    expect(Date.parse(startedAt())).toBeGreaterThan(before);

    writeFileSync(script.at('found/calls/started'), '2026-01-31T09:00:00Z\n');
    const resumed = script.run(replies);
    expect(resumed.calls).toHaveLength(1);
    expect(resumed.stderr).toMatch(/Resuming the run of 2026-01-31T09:00:00Z.* delete found\/calls/);
    expect(startedAt()).toBe('2026-01-31T09:00:00Z');

    const then = new Date(Date.now() - 13 * 3_600_000);
    utimesSync(script.at('found/calls/started'), then, then);
    expect(script.run(replies).calls).toHaveLength(3);
    expect(Date.parse(startedAt())).toBeGreaterThan(before);
  });

  test.each([
    ['aws-cn', 'amazonaws.com.cn'],
    ['aws-us-gov', 'amazonaws.com'],
    ['aws-iso', 'c2s.ic.gov'],
    ['aws-eusc', 'amazonaws.eu'],
  ])("builds a queue's URL in the partition %s", async (partition, suffix) => {
    const script = await scriptFor('resource "aws_sqs_queue" "a" { name = "a" }', { region: undefined });
    const { calls } = script.run({ 'sts get-caller-identity': { Arn: `arn:${partition}:sts::123456789012:user/me` } });
    expect(calls).toEqual([expect.stringContaining(`.${suffix}/123456789012/a `)]);
  });

  test('its policy has what a call needs of other services, and decrypts only through the service', async () => {
    const { plan } = await scriptFor(`
      resource "aws_efs_mount_target" "a" { file_system_id = "fs-1" }
      resource "aws_sfn_state_machine" "b" { name = "b" }
      resource "aws_lambda_event_source_mapping" "c" { function_name = "c" }`);
    expect(discoveryPolicy(plan).Statement).toMatchObject([
      { Action: expect.arrayContaining(['ec2:DescribeNetworkInterfaceAttribute']) },
      { Action: ['kms:Decrypt'], Condition: { StringLike: { 'kms:ViaService': ['lambda.*', 'states.*'] } } },
    ]);
  });

  test('stops in the wrong account, and in a folder that holds other files', async () => {
    const script = await scriptFor(roleSource('a', 'name = "a"'));
    expect(script.run(signedIn('999999999999'))).toMatchObject({
      status: 2,
      calls: [],
      stderr: expect.stringContaining('999999999999'),
    });
    expect(existsSync(script.at('found'))).toBe(false);
    expect(script.run({}, '.')).toMatchObject({ status: 2, calls: [] });
    expect(existsSync(script.at('.gitignore'))).toBe(false);
  });

  test("passes each resource's region, and builds a key from the account that it finds", async () => {
    const queue = (name: string, more = '') => `resource "aws_sqs_queue" "${name}" {\n name = "${name}"\n ${more}\n}\n`;
    const script = await scriptFor(queue('a') + queue('b', 'region = "eu-north-1"'), {
      region: undefined,
      account: undefined,
    });
    const asked = (region: string, name: string) => ({
      region,
      call: `sqs get-queue-attributes --queue-url https://sqs.${region}.amazonaws.com/123456789012/${name} --attribute-names All`,
    });
    const { log } = script.run({});
    expect(log.sort((x, y) => x.region.localeCompare(y.region))).toEqual([
      asked('eu-north-1', 'b'),
      asked('us-west-2', 'a'),
    ]);
  });

  test('makes no further call for a resource that its listing lacks', async () => {
    const script = await scriptFor('resource "aws_s3_bucket" "a" { bucket = "logs" }');
    const replies = { 's3api list-buckets': { Buckets: [{ Name: 'logs-old' }] } };
    expect(script.run(replies)).toMatchObject({ status: 0, calls: ['s3api list-buckets'] });
  });

  test('keeps names as text, and refuses those that the CLI would act on', async () => {
    const odd = `a b'; touch x; $(touch x) \`touch x\` * é`;
    const names = [odd, 'file://replies.json', '--debug'];
    const script = await scriptFor(names.map((name, index) => roleSource(`r${index}`, `name = "${name}"`)).join(''));

    const { calls, stderr } = script.run(roleReplies(odd));
    expect(calls).toEqual(Object.keys(roleReplies(odd)).sort());
    expect(stderr.match(/UnsafeName/g)).toHaveLength(2);
    expect(existsSync(script.at('x'))).toBe(false);
    expect((await script.replan()).object('aws_iam_role.r0').evidence).toBe('discovery');
  });

  test('estimates what is left from what is done, and does not flood a log', async () => {
    const script = await scriptFor(roleSource('a', 'name = "a"'));
    const progress = 'round=2 total=400 began=0 shown=0; SECONDS=600; show_progress 100; show_progress 101';
    const text = readFileSync(script.at('discover.sh'), 'utf8');
    writeFileSync(script.at('discover.sh'), text.replace('main "$@"', progress));
    expect(script.run({}).stderr).toBe('Round 2: 100 of 400, about 30 min left\n');
  });

  test('makes no call that is not a read, whatever its list says', async () => {
    const script = await scriptFor(roleSource('a', 'name = "a"'));
    const text = readFileSync(script.at('discover.sh'), 'utf8');
    writeFileSync(script.at('discover.sh'), text.replace('call iam get-role ', 'call iam delete-role '));
    expect(script.run({})).toMatchObject({ status: 1, calls: [], stderr: expect.stringContaining('NotARead') });
  });

  test('saves nothing that the source marks secret, and the rest as it is', async () => {
    const variable = 'variable "s" { sensitive = true }\n';
    const body = `name = "a"\n description = var.s\n tags = { Token = var.s, Team = "web" }
      inline_policy {\n name = "p"\n policy = var.s\n }`;
    const script = await scriptFor(variable + roleSource('a', body) + roleSource('b', 'name = "b"'));
    const Tags = [
      { Key: 'Token', Value: SECRET },
      { Key: 'Team', Value: 'web' },
    ];
    script.run({
      ...roleReplies('a', { Description: SECRET, Tags }, ['p']),
      'iam get-role-policy --role-name a --policy-name p': { PolicyName: 'p', PolicyDocument: { Id: [SECRET] } },
      ...roleReplies('b', { Description: 'plain' }),
    });

    expect(script.saved()).not.toContain(SECRET);
    expect(script.saved()).toContain('"Value": "web"');
    const { object } = await script.replan();
    expect(object('aws_iam_role.a').verdict).toBe('observe');
    expect(JSON.stringify(object('aws_iam_role.a').spec)).not.toContain('****');
    expect(object('aws_iam_role.b')).toMatchObject({ verdict: 'ready', spec: { description: 'plain' } });
  });

  test('masks the parameter that the source marks secret, and no other', async () => {
    const parameter = (name: string, value: string) =>
      `resource "aws_ssm_parameter" "${name}" {\n name = "${name}"\n type = "String"\n value = ${value}\n}\n`;
    const replies = (Name: string, Value: string) => ({
      [`ssm describe-parameters --parameter-filters Key=Name,Values=${Name}`]: {
        Parameters: [{ Name, Type: 'String' }],
      },
      [`ssm get-parameter --name ${Name}`]: { Parameter: { Name, Type: 'String', Value } },
    });
    const script = await scriptFor(parameter('marked', `sensitive("${SECRET}")`) + parameter('open', '"hello"'));
    script.run({ ...replies('marked', SECRET), ...replies('open', 'hello') });

    expect(script.saved()).toContain('hello');
    expect(script.saved() + readFileSync(script.at('discover.sh'), 'utf8')).not.toContain(SECRET);
  });

  describe("a function's environment", () => {
    const Variables = {
      PLAIN: SECRET,
      EMPTY: '',
      'ODD "': 'a"b\\n\\\\"\n\t\u0001%s é😀\\u0041\n',
      BRACE: '{',
      LOCATION: 'here',
      TOKEN: 'tok-3n',
    };
    const Configuration = { FunctionName: 'f-1', Environment: { Variables } };
    const replies = {
      'lambda list-functions': { Functions: [Configuration] },
      'lambda get-function --function-name f-1': { Configuration, Code: { Location: 'https://signed.example' } },
    };
    const source = `variable "s" { sensitive = true }
      variable "name" {}
      resource "aws_lambda_function" "f" {
        function_name = var.name
        role          = "arn:aws:iam::123456789012:role/f"
        environment { variables = { TOKEN = var.s } }
      }`;

    test('is saved as digests of the exact values', async () => {
      const script = await scriptFor(source);
      script.run(replies);
      for (const [key, value] of Object.entries(Variables)) {
        expect(script.saved()).toContain(`${JSON.stringify(key)}: "${digestOf(value)}"`);
      }
      expect(script.saved()).not.toMatch(/hunter2|tok-3n|signed\.example/);
    });

    test('is saved in the clear on request, but for what the source marks secret', async () => {
      const script = await scriptFor(source, { writeEnvironment: true });
      script.run(replies);
      expect(script.saved()).toContain(SECRET);
      expect(script.saved()).not.toContain('tok-3n');
    });
  });
});

test("a task definition's environment is digested even with --write-environment", async () => {
  const source = 'resource "aws_ecs_task_definition" "web" {\n family = "web"\n container_definitions = "[]"\n}\n';
  const script = discoverScript((await planOf({ 'main.tf': source }, { writeEnvironment: true })).plan);
  expect(script).toMatch(/^rule digest .*describe-task-definition.* environment$/m);
  expect(script).not.toMatch(/^rule reveal /m);
});

test.skipIf(process.platform === 'win32').each([
  ['1.46.0', 2, /needs AWS CLI 2/],
  ['2.9.23', 0, /AWS CLI 2.9 leaves out .* Update it to 2.36/],
  ['2.36.0', 0, /^(?!.*Warning)/s],
  ['3.0.0', 0, /^(?!.*Warning)/s],
])('with AWS CLI %s it exits with %i, and warns only if that is old', async (version, exit, said) => {
  const script = await scriptFor(roleSource('web', 'name = "web"'));
  const { status, stderr } = script.run({ ...roleReplies('web'), '--version': `aws-cli/${version} Python/3.12.15` });
  expect([status, stderr]).toEqual([exit, expect.stringMatching(said)]);
});
