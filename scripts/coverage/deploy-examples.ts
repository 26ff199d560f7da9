// Applies the examples to moto, and discovers each: npm run readiness:deploy -- CHECKOUTS WORK  docs/coverage.md has the method.
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { prepare, write } from '../../src/generate.js';
import { resetMoto, run } from '../../test/lab/support/index.js';
import { type Example, examplesIn, requestFor } from './examples.js';

const APPLY_SECONDS = '300';
const REACHES_OUTSIDE = /^(data "http"|provider "(kubernetes|helm|kubectl)")|provisioner "local-exec"/m;
const PLUGINS = [`${process.env.ACK_LAB_TOOLS}/env/plugins`, process.env.PROVIDERS ?? []].flat();

function terraformFilesIn(folder: string): string[] {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return files.filter((file) => file.endsWith('.tf')).map((file) => path.join(folder, file));
}

/** The lab has no registry and no internet, and moto refuses a backup window that touches the maintenance window. */
function fitForTheLab(file: string, work: string): void {
  const fitted = readFileSync(file, 'utf8')
    .replace(
      /source\s*=\s*"terraform-aws-modules\/([\w-]+)\/aws(?:\/(\/[^"]+))?"(\s*version\s*=.*)?/g,
      (_, name, inner = '') => {
        return `source = "./${path.relative(path.dirname(file), path.join(work, `terraform-aws-${name}${inner}`))}"`;
      },
    )
    .replace('"03:00-06:00"', '"04:00-06:00"')
    .replace(/(variable "include_oidc_root_ca_thumbprint" \{[^}]*default\s*=\s*)true/, '$1false');
  writeFileSync(file, fitted);
}

async function deploy(example: Example): Promise<string> {
  const { directory: cwd, state, out, discovered } = example;
  if (terraformFilesIn(cwd).some((file) => REACHES_OUTSIDE.test(readFileSync(file, 'utf8')))) {
    return 'left out: it reaches the internet or a cluster';
  }
  await resetMoto();
  const init = await run('terraform', ['init', '-no-color', ...PLUGINS.map((one) => `-plugin-dir=${one}`)], { cwd });
  if (init.status !== 0) return `not initialised\n${init.stderr}`;

  // Terraform saves its state when it is interrupted.
  const limited = ['--foreground', '--signal=INT', '--kill-after=60', APPLY_SECONDS];
  const apply = await run('timeout', [...limited, 'terraform', 'apply', '-auto-approve', '-no-color'], { cwd });
  if (!existsSync(state)) return `not applied\n${apply.stderr}`;

  const request = requestFor(example);
  await write(await prepare(request), request, false);
  const script = path.join(out, 'discover.sh');
  if (!existsSync(script)) return 'made nothing that has a Kind';
  const discovery = await run('bash', [script, discovered]);
  return `${apply.status === 0 ? 'applied' : 'applied in part'}; discover.sh exited with ${discovery.status}`;
}

const [checkouts, work] = process.argv.slice(2);
if (!checkouts || !work || existsSync(work)) throw new Error('Usage: npm run readiness:deploy -- CHECKOUTS NEW_FOLDER');

cpSync(checkouts, work, { recursive: true });
for (const file of terraformFilesIn(work)) fitForTheLab(file, work);
for (const example of examplesIn(work)) console.log(`${example.name}: ${await deploy(example)}`);
