import { cpSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'vitest';
import { aws, resetMoto, run, startProxy, terraform } from '../../support/index.js';
import type { Deployment } from './deployment.js';

const REGION = 'eu-west-1';
/** By its folder under `vendor/`: each public module's path among the contributor's checkouts. */
const VENDORED = {
  vpc: 'terraform-aws-vpc',
  sqs: 'terraform-aws-sqs',
  's3-bucket': 'terraform-aws-s3-bucket',
  'iam-role': 'terraform-aws-iam/modules/iam-role',
};
const ENVIRONMENTS = ['staging', 'prod'];
const LAYERS = ['network', 'app'];

export const ROOTS = ENVIRONMENTS.flatMap((environment) => LAYERS.map((layer) => `envs/${environment}/${layer}`));

/** The estate of four roots, with its public modules and an empty account. Nothing is deployed yet. */
export async function servicePlatform(checkouts: string, { onTestFinished }: TestContext): Promise<Deployment> {
  const folder = mkdtempSync(join(process.env.ACK_LAB_RUN ?? '', 'platform-'));
  const code = join(folder, 'code');
  cpSync('test/lab/proof/fixtures/service-platform', code, { recursive: true });
  for (const [name, path] of Object.entries(VENDORED)) {
    const module = join(checkouts, path);
    const filter = (file: string): boolean => file === module || file.endsWith('.tf');
    cpSync(module, join(code, 'vendor', name), { recursive: true, filter });
  }
  // Terraform has a proxy of its own, so that the other records only what the controllers and discovery do.
  const [proxy, ofTerraform] = [await startProxy(), await startProxy()];
  for (const { stop } of [proxy, ofTerraform]) onTestFinished(stop);
  Object.assign(process.env, { AWS_REGION: REGION, AWS_DEFAULT_REGION: REGION, AWS_ENDPOINT_URL: ofTerraform.url });
  await resetMoto();
  await aws(
    's3api',
    'create-bucket',
    '--bucket=acme-tfstate',
    `--create-bucket-configuration=LocationConstraint=${REGION}`,
  );
  return {
    scenario: { name: 'service-platform', folder: code, flavour: 'terraform', runs: [] },
    region: REGION,
    folder,
    proxy,
    ids: new Map(),
    saveState: async () => [],
    newChanges: async () => [],
  };
}

export async function applyRoots(repository: string): Promise<void> {
  const applying = ENVIRONMENTS.map(async (environment) => {
    for (const layer of LAYERS) {
      const root = join(repository, 'envs', environment, layer);
      await terraform(root, 'init');
      await terraform(root, 'apply', '-auto-approve');
      // moto drops a bucket's tags on creation.
      if (layer === 'app') await terraform(root, 'apply', '-auto-approve');
    }
  });
  await Promise.all(applying);
}

/** The text of each plan that would change a resource or an output. */
export async function plannedChanges(repository: string): Promise<string[]> {
  const planning = ROOTS.map(async (root) => {
    const args = ['plan', '-detailed-exitcode', '-no-color', '-input=false'];
    const { status, stdout, stderr } = await run('terraform', args, { cwd: join(repository, root) });
    return status === 0
      ? []
      : [`${root}: ${stdout.replace(/^.*: (Refreshing state|Read(ing| complete)).*\n/gm, '')}${stderr}`];
  });
  return (await Promise.all(planning)).flat();
}
