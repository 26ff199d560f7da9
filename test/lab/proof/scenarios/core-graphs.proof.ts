import { appendFileSync, cpSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { prove } from '../harness/prove.js';

const SERVICES = ['dynamodb', 'ecr', 'iam', 's3', 'sns', 'sqs', 'ssm'];

// Each service's fixture is a module, and one module holds them all, so that every Kind is a member of a graph.
const folder = mkdtempSync(join(process.env.ACK_LAB_RUN, 'core-graphs-'));
appendFileSync(join(folder, 'main.tf'), 'module "core" {\n  source = "./core"\n}\n');
for (const service of SERVICES) {
  cpSync(`test/kinds/fixtures/${service}/terraform`, join(folder, 'core', service), { recursive: true });
  appendFileSync(join(folder, 'core/main.tf'), `module "${service}" {\n  source = "./${service}"\n}\n`);
}

prove({
  name: 'storage, messaging and identity in a graph',
  folder,
  flavour: 'terraform',
  runs: [{ evidence: 'trust-source', kro: true }],
});
