import { describe, expect, test } from 'vitest';
import { prepare } from '../../src/generate.js';
import { digestOf } from '../../src/model/digest.js';
import { discovered } from '../support/discovered.js';
import { project } from '../support/project.js';
import { fixture, heldFor, planOf, plansOf, READY, stateOf, WHERE } from './support.js';

const ARN = 'arn:aws:lambda:eu-west-1:123456789012:function:worker';
const ROLE = 'arn:aws:iam::123456789012:role/worker';
const QUEUE = 'arn:aws:sqs:eu-west-1:123456789012:jobs';
const STREAM = 'arn:aws:kinesis:eu-west-1:123456789012:stream/clicks';
const NONE = 'ResourceNotFoundException';
const WORKER = 'aws_lambda_function.worker';

function worker(body = '', rest = '') {
  return {
    'main.tf': `resource "aws_lambda_function" "worker" {
      function_name = "worker"
      role = "${ROLE}"
      ${body}
    }
    ${rest}`,
  };
}

function liveWorker(configuration = {}, rest = {}) {
  return {
    'lambda get-function --function-name worker': {
      Configuration: {
        FunctionName: 'worker',
        FunctionArn: ARN,
        Role: ROLE,
        Description: '',
        Timeout: 3,
        MemorySize: 128,
        PackageType: 'Zip',
        Architectures: ['arm64'],
        CodeSha256: 'q1w2e3=',
        ...configuration,
      },
      Code: { RepositoryType: 'S3', Location: '****' },
      ...rest,
    },
    'lambda get-function-event-invoke-config --function-name worker': NONE,
    'lambda get-function-code-signing-config --function-name worker': { FunctionName: 'worker' },
  };
}

describe('the fixture', () => {
  test('gives the same specs in both dialects', async () => {
    const { terraform, cloudFormation } = await plansOf('lambda');
    for (const [address, logicalId] of [
      [WORKER, 'Worker'],
      ['aws_lambda_event_source_mapping.jobs', 'JobsMapping'],
      ['aws_lambda_function_url.worker', 'Url'],
    ]) {
      expect(cloudFormation.object(logicalId).spec).toEqual(terraform.object(address).spec);
    }
    expect(terraform.object(WORKER).spec).toEqual({
      name: 'worker',
      description: 'Works off the jobs',
      architectures: ['x86_64'],
      code: {},
      packageType: 'Zip',
      role: ROLE,
      runtime: 'python3.12',
      handler: 'index.handler',
      memorySize: 256,
      timeout: 20,
      reservedConcurrentExecutions: 5,
      environment: { variables: { LOG_LEVEL: 'info', QUEUE_ARN: QUEUE } },
      functionEventInvokeConfig: { maximumRetryAttempts: 0, destinationConfig: { onFailure: { destination: QUEUE } } },
      tracingConfig: { mode: 'Active' },
      tags: { team: 'orders' },
    });
    expect(terraform.entry(WORKER).leftovers.map(({ attribute }) => attribute)).toContain('s3_key');
    expect(terraform.object('aws_lambda_event_source_mapping.jobs')).toMatchObject({
      verdict: 'needs-discovery',
      spec: { functionName: 'worker', filterCriteria: { filters: [{ pattern: '{"body":{"kind":["order"]}}' }] } },
    });
  });

  test("folds an alias's permission, and reports the function's as unmanaged", async () => {
    const { terraform, cloudFormation } = await plansOf('lambda');
    expect(terraform.object('aws_lambda_alias.live').spec).toMatchObject({
      functionName: 'worker',
      permissions: [{ statementID: 'topic', principal: 'sns.amazonaws.com' }],
    });
    expect(cloudFormation.entry('TopicPermission').verdict).toBe('folded');
    // CloudFormation makes up the statement's id, and a list without it would revoke the permission.
    expect(cloudFormation.object('Live').findings.flatMap(({ fields }) => fields)).toContain('permissions');
    for (const entry of [terraform.entry('aws_lambda_permission.events'), cloudFormation.entry('EventsPermission')]) {
      expect(entry).toMatchObject({ verdict: 'skipped', reasons: [expect.stringMatching(/unmanaged. Retain it/)] });
    }
    expect(cloudFormation.entry('First').reasons[0]).toMatch(/would publish another/);
  });
});

describe('a function', () => {
  test('is ready after discovery, with what AWS filled in and no code', async () => {
    const replies = liveWorker(
      {
        VpcConfig: { SubnetIds: [], SecurityGroupIds: [], VpcId: '', Ipv6AllowedForDualStack: false },
        Layers: [{ Arn: `${ARN}-layer:3`, CodeSize: 10 }],
        SnapStart: { ApplyOn: 'None', OptimizationStatus: 'Off' },
      },
      { Concurrency: { ReservedConcurrentExecutions: 0 } },
    );
    const { object } = await planOf(worker('filename = "a.zip"'), { discovered: discovered(replies) });
    expect(object(WORKER).findings).toEqual([]);
    expect(object(WORKER).spec).toMatchObject({
      architectures: ['arm64'],
      description: '',
      layers: [`${ARN}-layer:3`],
      reservedConcurrentExecutions: 0,
      snapStart: { applyOn: 'None' },
    });
    expect([object(WORKER).spec.code, object(WORKER).spec.vpcConfig]).toEqual([{}, {}]);
  });

  test("takes from state what AWS reports for state's placeholders", async () => {
    const attributes = { function_name: 'worker', description: '', reserved_concurrent_executions: -1, snap_start: [] };
    const state = stateOf({ [WORKER]: { ...attributes, package_type: 'Zip', image_uri: '', code_sha256: 'q1w2e3=' } });
    const { spec } = (await planOf({ ...worker(), ...state })).object(WORKER);
    expect(spec).toMatchObject({ description: '', snapStart: { applyOn: 'None' } });
    expect(spec.code).toEqual({});
    expect(spec).not.toHaveProperty('reservedConcurrentExecutions');
  });

  test('names only the image that is deployed, and waits for discovery to show it', async () => {
    const files = worker('package_type = "Image"\n image_uri = "registry/worker:old"');
    const trusted = (await planOf(files, { trustSource: true })).object(WORKER);
    expect([trusted.verdict, trusted.spec.code]).toEqual(['observe', {}]);

    const replies = liveWorker({ PackageType: 'Image' }, { Code: { ImageUri: 'registry/worker:new' } });
    delete replies['lambda get-function-code-signing-config --function-name worker'];
    const found = (await planOf(files, { discovered: discovered(replies) })).object(WORKER);
    expect([found.verdict, found.spec.code]).toEqual(['ready', { imageURI: 'registry/worker:new' }]);
  });

  test('stays read-only when discovery could not decrypt its environment', async () => {
    const replies = liveWorker({ Environment: { Error: { ErrorCode: 'KMSAccessDeniedException' } } });
    const { object } = await planOf(worker(), { discovered: discovered(replies), trustSource: true });
    expect(object(WORKER).findings.flatMap(({ fields }) => fields)).toContain('environment');
  });
});

describe('an environment', () => {
  const files = worker('environment {\n variables = { LEVEL = "info", MODE = "fast" }\n }');
  const DEPLOYED = { LEVEL: 'info', MODE: 'canary-changed', TOKEN: 'canary-added' };
  const digested = (variables) =>
    Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, digestOf(value)]));
  const evidence = {
    state: () => [stateOf({ [WORKER]: { function_name: 'worker', environment: [{ variables: DEPLOYED }] } }), {}],
    discovery: () => [{}, { discovered: discovered(liveWorker({ Environment: { Variables: DEPLOYED } })) }],
  };

  /** The files that hold a canary, and the drift. */
  async function leaks(source, options) {
    const [more, given] = evidence[source]();
    const output = await prepare({ directory: project({ ...files, ...more }), ...WHERE, ...given, ...options });
    const holders = output.files.filter((file) => JSON.stringify(file).includes('canary-')).map(({ path }) => path);
    const object = (await planOf({ ...files, ...more }, { ...given, ...options })).object(WORKER);
    return { holders, object };
  }

  test('is carried when its digests are those of the source', async () => {
    const replies = liveWorker({ Environment: { Variables: digested({ LEVEL: 'info', MODE: 'fast' }) } });
    const { object } = await planOf(files, { discovered: discovered(replies) });
    expect(object(WORKER).verdict).toBe('ready');
    expect(object(WORKER).spec.environment).toEqual({ variables: { LEVEL: 'info', MODE: 'fast' } });
  });

  test('is never written as digests, even with --write-environment', async () => {
    const replies = liveWorker({ Environment: { Variables: digested(DEPLOYED) } });
    const { object } = await planOf(files, { discovered: discovered(replies), writeEnvironment: true });
    expect(object(WORKER).verdict).toBe('observe');
    expect(object(WORKER).spec).not.toHaveProperty('environment');
  });

  test.each(Object.keys(evidence))('known only from %s is in no file, and its drift is named', async (source) => {
    const { holders, object } = await leaks(source, { trustSource: true });
    expect(holders).toEqual([]);
    expect(object.verdict).toBe('observe');
    expect(object.drift.filter((one) => one.path.startsWith('environment'))).toMatchObject([
      { path: 'environment.variables.MODE', source: '(secret)', deployed: '(secret)' },
      { path: 'environment.variables.TOKEN', deployed: '(secret)' },
    ]);
  });

  test.each(Object.keys(evidence))('from %s is in the manifest alone with --write-environment', async (source) => {
    const { holders, object } = await leaks(source, { writeEnvironment: true });
    expect(holders).toEqual(['lambda-function-worker.yaml']);
    expect(object.spec.environment).toEqual({ variables: DEPLOYED });
  });
});

describe('an alias', () => {
  const alias = (name, functionName) => `resource "aws_lambda_alias" "${name}" {
    name = "live"
    function_name = "${functionName}"
    function_version = "1"
  }\n`;
  const permission = (name, functionName, rest = '') => `resource "aws_lambda_permission" "${name}" {
    statement_id = "${name}"
    function_name = "${functionName}"
    action = "lambda:InvokeFunction"
    principal = "210987654321"
    ${rest}
  }\n`;

  function liveAlias(Principal) {
    const Condition = { ArnLike: { 'AWS:SourceArn': QUEUE } };
    const Statement = [{ Sid: 'other', Effect: 'Allow', Principal, Action: 'lambda:InvokeFunction', Condition }];
    const target = '--function-name worker --qualifier live';
    return discovered({
      'lambda get-alias --function-name worker --name live': {
        AliasArn: `${ARN}:live`,
        Name: 'live',
        FunctionVersion: '7',
        Description: '',
      },
      [`lambda get-function-event-invoke-config ${target}`]: {
        MaximumRetryAttempts: 1,
        DestinationConfig: { OnSuccess: {}, OnFailure: {} },
      },
      [`lambda get-provisioned-concurrency-config ${target}`]: { RequestedProvisionedConcurrentExecutions: 3 },
      [`lambda get-policy ${target}`]: { Policy: JSON.stringify({ Statement }) },
    });
  }

  test("gets only its own function's children, though others have an alias of that name", async () => {
    const { object, entry } = await planOf({
      'main.tf': [
        alias('worker', 'worker'),
        alias('api', 'api'),
        permission('by_qualifier', ARN, 'qualifier = "live"'),
        permission('by_arn', `${ARN}:live`),
        permission('elsewhere', 'billing', 'qualifier = "live"'),
        permission('unqualified', 'worker'),
      ].join(''),
    });
    const principal = 'arn:aws:iam::210987654321:root';
    expect(object('aws_lambda_alias.worker').spec.permissions).toMatchObject([
      { statementID: 'by_qualifier', principal },
      { statementID: 'by_arn', principal },
    ]);
    expect(object('aws_lambda_alias.api').spec).not.toHaveProperty('permissions');
    expect(entry('aws_lambda_permission.elsewhere').verdict).toBe('skipped');
  });

  test('takes the invoke config that names it, and leaves the function without', async () => {
    const config = `resource "aws_lambda_function_event_invoke_config" "live" {
      function_name = aws_lambda_function.worker.function_name
      qualifier = aws_lambda_alias.worker.name
    }`;
    const { object } = await planOf(worker('', alias('worker', 'worker') + config));
    expect(object(WORKER).spec).not.toHaveProperty('functionEventInvokeConfig');
    expect(object('aws_lambda_alias.worker').spec.functionEventInvokeConfig.maximumRetryAttempts).toBe(2);
  });

  test('keeps the version, permissions and concurrency that are deployed', async () => {
    const options = { discovered: liveAlias({ Service: 'sqs.amazonaws.com' }) };
    const { object } = await planOf({ 'main.tf': alias('worker', 'worker') }, options);
    expect(object('aws_lambda_alias.worker').verdict).toBe('ready');
    expect(object('aws_lambda_alias.worker').spec).toEqual({
      name: 'live',
      functionName: 'worker',
      functionVersion: '7',
      description: '',
      functionEventInvokeConfig: { maximumRetryAttempts: 1, destinationConfig: { onFailure: {}, onSuccess: {} } },
      provisionedConcurrencyConfig: { provisionedConcurrentExecutions: 3 },
      permissions: [
        { statementID: 'other', action: 'lambda:InvokeFunction', principal: 'sqs.amazonaws.com', sourceARN: QUEUE },
      ],
    });
  });

  test('stays read-only with a permission for everyone', async () => {
    const { entry } = await planOf({ 'main.tf': alias('worker', 'worker') }, { discovered: liveAlias('*') });
    expect(entry('aws_lambda_alias.worker').reasons).toEqual([expect.stringMatching(/permission for everyone/)]);
  });

  test('stays read-only while Auto Scaling sets its concurrency', async () => {
    async function whenScaling(name) {
      const scaler = `resource "aws_appautoscaling_target" "concurrency" {
        service_namespace = "lambda"
        scalable_dimension = "lambda:function:ProvisionedConcurrency"
        resource_id = "function:${name}:\${aws_lambda_alias.${name}.name}"
        min_capacity = 1
        max_capacity = 10
      }`;
      const files = { 'main.tf': alias('worker', 'worker') + alias('api', 'api') + scaler };
      const { entry } = await planOf(files, { discovered: liveAlias({ Service: 'sqs.amazonaws.com' }) });
      return entry('aws_lambda_alias.worker');
    }
    expect(await whenScaling('worker')).toMatchObject(heldFor('changes provisionedConcurrencyConfig'));
    expect(await whenScaling('api')).toMatchObject(READY);
  });
});

describe('an event source mapping', () => {
  const MAPPING = 'aws_lambda_event_source_mapping.jobs';

  test('is found by its function and source, and stays disabled', async () => {
    const mapping = (UUID, EventSourceArn) => ({
      [`lambda get-event-source-mapping --uuid ${UUID}`]: { UUID, EventSourceArn, FunctionArn: ARN, State: 'Disabled' },
      [`lambda list-tags --resource arn:aws:lambda:eu-west-1:123456789012:event-source-mapping:${UUID}`]: { Tags: {} },
    });
    const replies = {
      'lambda list-event-source-mappings': { EventSourceMappings: [{ UUID: 'other' }, { UUID: 'ours' }] },
      ...mapping('other', STREAM),
      ...mapping('ours', QUEUE),
    };
    const { object } = await planOf(fixture('lambda', 'terraform'), { discovered: discovered(replies) });
    expect(object(MAPPING)).toMatchObject({
      verdict: 'ready',
      adoptionFields: { uuid: 'ours' },
      spec: { enabled: false },
    });
  });

  test("keeps state's zeros for a stream, and drops them for a queue", async () => {
    const specFor = async (event_source_arn) => {
      const zeros = { maximum_retry_attempts: 0, bisect_batch_on_function_error: false, destination_config: [] };
      const state = stateOf({ [MAPPING]: { uuid: 'ours', event_source_arn, ...zeros } });
      return (await planOf({ ...fixture('lambda', 'terraform'), ...state })).object(MAPPING).spec;
    };
    const ofStream = {
      maximumRetryAttempts: 0,
      bisectBatchOnFunctionError: false,
      destinationConfig: { onFailure: {} },
    };
    expect(await specFor(STREAM)).toMatchObject(ofStream);
    const ofQueue = await specFor(QUEUE);
    expect(Object.keys(ofStream).filter((field) => field in ofQueue)).toEqual([]);
  });
});

test("an alias's URL is ready only once AWS has answered for that alias", async () => {
  const files = {
    'main.tf': `resource "aws_lambda_function_url" "live" {
      function_name = "worker"
      qualifier = "live"
      authorization_type = "NONE"
    }`,
  };
  const trusted = (await planOf(files, { trustSource: true })).object('aws_lambda_function_url.live');
  expect([trusted.verdict, trusted.spec.functionName]).toEqual(['observe', 'worker:live']);

  const verdictFor = async (FunctionArn) => {
    const replies = { 'lambda get-function-url-config --function-name worker:live': { FunctionArn, AuthType: 'NONE' } };
    return (await planOf(files, { discovered: discovered(replies) })).object('aws_lambda_function_url.live').verdict;
  };
  expect([await verdictFor(`${ARN}:live`), await verdictFor(ARN)]).toEqual(['ready', 'observe']);
});
