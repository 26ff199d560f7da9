import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { compile } from '../../src/compile.js';
import { SEARCHES } from '../../src/eval/data-sources/table.js';
import { project } from '../support/project.js';
import { plain } from '../terraform/support.js';
import { ackAdopt, resetMoto, run, terraform, terraformApply } from './support/index.js';

const fixture = (name: string) => readFileSync(path.join(import.meta.dirname, 'data-sources', name), 'utf8');

/** Code that reads every attribute that discovery answers, of each data source in `code`. */
function probeOf(code: string): string {
  const reads = [...code.matchAll(/^data "(aws_\w+)" "(\w+)"/gm)].flatMap(([, type, name]) =>
    Object.keys(SEARCHES[type].attributes).map((attribute) => {
      const address = `data.${type}.${name}.${attribute}`;
      return `"${address}" = ${SEARCHES[type].isPlural ? `sort(${address})` : address}`;
    }),
  );
  return `
    locals {
      answers = { remote = data.terraform_remote_state.network.outputs, ${reads.join(', ')} }
    }
    resource "terraform_data" "answers" { input = local.answers }
    output "answers" { value = local.answers }`;
}

test('one run of discover.sh answers data sources and remote state as Terraform does', async () => {
  await resetMoto();
  const app = fixture('app.tf');
  const estate = { 'network/main.tf': fixture('network.tf'), 'app/main.tf': app + probeOf(app) };
  const applied = project(estate);
  await terraformApply(path.join(applied, 'network'));
  await terraformApply(path.join(applied, 'app'));
  const expected = JSON.parse(await terraform(path.join(applied, 'app'), 'output', '-json', 'answers'));

  const folder = project(estate);
  expect((await ackAdopt(['generate', '.', '--flat'], { cwd: folder })).status).toBe(0);
  const discovery = await run('ack-adoption/discover.sh', ['found'], { cwd: folder });
  expect(discovery.status, discovery.stderr).toBe(0);

  const { plan } = await compile({ directory: folder, flat: true, discovered: path.join(folder, 'found') });
  const probe = plan.estate.resources.find(({ address }) => address === 'terraform_data.answers');
  expect(plain(probe.attributes).input).toEqual(expected);
});
