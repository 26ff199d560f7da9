// Compares many templates with AWS's transform: npx tsx test/cloudformation/sam-corpus.ts SOURCE_FOLDER ANSWER_FOLDER
// scripts/cloudformation-sam-answers.py writes the answers. Each template is read alone, without its nested stacks.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { readDeployments } from '../../src/deployments/index.js';
import { loadCloudFormation } from '../../src/frontends/cloudformation/index.js';
import { frontendInput } from '../support/project.js';
import { compareWithTransform, digestsOf } from './sam-comparison.js';
import { ACCOUNT, REGION } from './support.js';

const [source, answers] = process.argv.slice(2);
const settings = { region: REGION, account: ACCOUNT, stack: 's' };

async function resourcesOf(name: string, content: Buffer, discovery) {
  const directory = mkdtempSync(path.join(tmpdir(), 'ack-adopt-'));
  writeFileSync(path.join(directory, name), content);
  const { resources } = await readDeployments([loadCloudFormation], frontendInput(directory, { settings, discovery }));
  rmSync(directory, { recursive: true });
  return resources;
}

const files = readdirSync(answers, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.json'));
const totals = { templates: files.length, agreed: 0, withheld: 0, differences: 0, missing: 0 };
for (const file of files) {
  const answer = readFileSync(path.join(answers, file));
  const discovery = digestsOf(JSON.parse(answer.toString()), settings.stack);
  const template = readFileSync(path.join(source, file.replace(/\.json$/, '')));
  const result = compareWithTransform(
    await resourcesOf('stack.yaml', template, discovery),
    await resourcesOf('stack.json', answer, discovery),
  );
  for (const [name, found] of Object.entries(result)) totals[name] += found.length;
  for (const line of [...result.differences, ...result.missing.map((id) => `${id} is missing`)]) {
    console.log(`${file}: ${line}`);
  }
}
console.log(totals);
