import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { aws, type RecordingProxy, resetMoto, run, startProxy, terraform } from '../../support/index.js';
import { MOTO_URL } from '../../support/moto.js';
import type { Scenario } from './scenario.js';

const ACCOUNT = '123456789012';
const STACK = 'proof';
const PLAN = 'proof.tfplan';
const DEFAULT_REGION = 'eu-west-1';
const TEMPLATE_BUCKET = 'proof-templates';

/** A scenario's IaC, deployed to moto. */
export interface Deployment {
  readonly scenario: Scenario;
  readonly region: string;
  readonly folder: string;
  readonly proxy: RecordingProxy;
  /** By address: the id, and the ARN where the IaC tool records one. The product has no part in these. */
  readonly ids: ReadonlyMap<string, readonly string[]>;
  /** Saves what the IaC tool knows into a folder of evidence, and returns the flags that pass it. */
  saveState(folder: string): Promise<string[]>;
  /** What the tool would now change that it would not have changed before, given the report's settings for it. */
  newChanges(settings: string): Promise<string[]>;
}

type Deployed = Pick<Deployment, 'ids' | 'saveState' | 'newChanges'> & { settle?(): Promise<void> };

export async function deploy(scenario: Scenario): Promise<Deployment> {
  const { region = DEFAULT_REGION, flavour, before, setUp } = scenario;
  const folder = mkdtempSync(join(process.env.ACK_LAB_RUN ?? '', 'proof-'));
  const code = join(folder, 'deployed');
  cpSync(scenario.folder, code, { recursive: true });
  if (scenario.neverUpdated) writeFileSync(join(code, 'never_updated_override.tf'), ignoringAll(scenario.neverUpdated));
  const proxy = await startProxy();
  const endpoint = scenario.deploysThroughProxy ? proxy.url : MOTO_URL;
  Object.assign(process.env, { AWS_REGION: region, AWS_DEFAULT_REGION: region, AWS_ENDPOINT_URL: endpoint });

  await resetMoto();
  await before?.({ aws });
  const deployed = await (flavour === 'terraform' ? applyTerraform(code) : createStack(code));
  if (setUp) {
    await setUp({ aws, idOf: (address) => idIn(deployed.ids, address) });
    await deployed.settle?.();
  }
  return { ...deployed, scenario, region, folder, proxy };
}

function ignoringAll(addresses: readonly string[]): string {
  const blocks = addresses.map(
    (address) => `resource "${address.replace('.', '" "')}" {\n  lifecycle { ignore_changes = all }\n}\n`,
  );
  return blocks.join('');
}

export function idIn(ids: Deployment['ids'], address: string): string {
  const [id] = ids.get(address) ?? [];
  if (id === undefined) throw new Error(`${address} was not deployed. These were: ${[...ids.keys()].join(', ')}`);
  return id;
}

interface TerraformState {
  readonly resources: readonly {
    module?: string;
    mode: string;
    type: string;
    name: string;
    instances: { index_key?: string | number; attributes: { id?: string; arn?: string } }[];
  }[];
}

async function applyTerraform(code: string): Promise<Deployed> {
  await terraform(code, 'init');
  await terraform(code, 'apply', '-auto-approve');
  let expected = await plannedChanges(code);
  // moto drops some attributes on creation, such as a bucket's tags.
  if (expected.length > 0) {
    await terraform(code, 'apply', PLAN);
    expected = await plannedChanges(code);
  }

  const stateFile = join(code, 'terraform.tfstate');
  const { resources }: TerraformState = JSON.parse(readFileSync(stateFile, 'utf8'));
  const ids = resources
    .filter(({ mode }) => mode === 'managed')
    .flatMap(({ module, type, name, instances }) =>
      instances.map(({ index_key: key, attributes: { id, arn } }) => {
        const index = key === undefined ? '' : `[${JSON.stringify(key)}]`;
        return [
          `${module ? `${module}.` : ''}${type}.${name}${index}`,
          [id, arn].flatMap((text) => text || []),
        ] as const;
      }),
    );

  return {
    ids: new Map(ids),
    saveState: async () => ['--state', stateFile],
    async settle() {
      expected = await plannedChanges(code);
    },
    async newChanges(settings) {
      const override = join(code, 'proof_override.tf');
      writeFileSync(override, `provider "aws" {\n${settings}\n}\n`);
      const changes = await plannedChanges(code).finally(() => rmSync(override));
      return changes.filter((change) => !expected.includes(change));
    },
  };
}

/** One for each changed line of the plan. Its text is read, since `terraform show` would start the provider again. */
async function plannedChanges(code: string): Promise<string[]> {
  const [, ...resources] = (await terraform(code, 'plan', `-out=${PLAN}`)).split(/^ {2}# (?=.+ (?:will|must) be )/m);
  return resources.flatMap((text) => {
    const [heading = '', ...lines] = text.slice(0, text.indexOf('\n    }\n')).split('\n');
    const changed = lines.filter((line) => /^\s*([-+~]|-\/\+|\+\/-) /.test(line));
    return heading.includes('will be read')
      ? []
      : changed.map((line) => `${heading}: ${line.trim().replace(/ +/g, ' ')}`);
  });
}

interface StackResources {
  readonly StackResources: readonly { LogicalResourceId: string; PhysicalResourceId?: string; ResourceType: string }[];
}

async function createStack(code: string): Promise<Deployed> {
  let template = join(code, 'template.yaml');
  if (!existsSync(template)) throw new Error('A CloudFormation scenario needs a template.yaml.');
  if (readFileSync(template, 'utf8').includes('AWS::CloudFormation::Stack')) template = await packaged(template);
  const capabilities = ['--capabilities', 'CAPABILITY_NAMED_IAM', 'CAPABILITY_AUTO_EXPAND'];
  await aws(
    'cloudformation',
    'create-stack',
    '--stack-name',
    STACK,
    `--template-body=file://${template}`,
    ...capabilities,
  );

  const ids = new Map<string, string[]>();
  const listings: StackResources[] = [];
  async function list(stack: string, path: string): Promise<void> {
    const listing = await aws<StackResources>('cloudformation', 'describe-stack-resources', '--stack-name', stack);
    listings.push(listing);
    for (const { LogicalResourceId: name, PhysicalResourceId: id, ResourceType: type } of listing.StackResources) {
      if (id) ids.set(path + name, [id]);
      if (id && type === 'AWS::CloudFormation::Stack') await list(id, `${path}${name}/`);
    }
  }
  await list(STACK, '');

  return {
    ids,
    async saveState(folder) {
      mkdirSync(folder, { recursive: true });
      for (const [index, listing] of listings.entries()) {
        writeFileSync(join(folder, `resources-${index}.json`), JSON.stringify(listing));
      }
      writeFileSync(join(folder, 'stacks.json'), JSON.stringify(await aws('cloudformation', 'describe-stacks')));
      return ['--discovered', folder];
    },
    // moto detects no drift.
    newChanges: async () => [],
  };
}

/** Uploads the nested templates, as a user's pipeline would. */
async function packaged(template: string): Promise<string> {
  const output = `${template}.packaged`;
  await run('aws', ['s3', 'mb', `s3://${TEMPLATE_BUCKET}`]);
  const files = ['--template-file', template, '--output-template-file', output];
  const { status, stderr } = await run('aws', ['cloudformation', 'package', '--s3-bucket', TEMPLATE_BUCKET, ...files]);
  if (status !== 0) throw new Error(`The templates could not be packaged:\n${stderr}`);
  // moto finds the bucket in a URL's path only under this host name.
  writeFileSync(output, readFileSync(output, 'utf8').replaceAll('//127.0.0.1:', '//localhost:'));
  return output;
}

/** The flags that tell `generate` what its source cannot. */
export function targetFlags({ scenario, region }: Deployment): string[] {
  const stack = scenario.flavour === 'cloudformation' ? ['--stack', STACK] : [];
  return ['--region', region, '--account', ACCOUNT, ...stack];
}
