import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { referencePages } from '../../scripts/references/pages.js';
import { RUN_ARGUMENTS } from '../../src/mcp/arguments.js';
import { TOOLS } from '../../src/mcp/tools/index.js';
import { REPOSITORY } from '../support/cli.js';

const read = (file: string) => readFileSync(path.join(REPOSITORY, file), 'utf8');

it('has generated references that are up to date (npm run references)', async () => {
  for (const [name, content] of await referencePages()) expect(read(`references/${name}`), name).toBe(content);
});

describe('SKILL.md', () => {
  const [, frontMatter, body] = read('SKILL.md').split(/^---$/m);
  const skill = parse(frontMatter);

  it('keeps to the limits of the Agent Skills specification', () => {
    expect(skill.name).toBe('ack-resource-adoption-from-iac');
    expect(skill.description.length).toBeLessThanOrEqual(1024);
    expect(skill.compatibility.length).toBeLessThanOrEqual(500);
    expect(['name', 'description', 'license', 'compatibility']).toEqual(expect.arrayContaining(Object.keys(skill)));
    expect(body.length / 4).toBeLessThan(5000);
  });

  it('is no longer than that of the first release', () => {
    expect(read('SKILL.md').match(/\S+/g).length).toBeLessThanOrEqual(994);
  });

  it.each([
    'ACK adoption',
    'adopt-or-create',
    'migrate IaC to Kubernetes',
    'CloudFormation to ACK',
    'Terraform to ACK',
    'Pulumi to ACK',
    'GitOps migration',
    'kro ResourceGraphDefinition',
  ])('is triggered by "%s"', (trigger) => {
    expect(skill.description).toContain(trigger);
  });

  it('names every tool and reference, and only arguments that exist', () => {
    for (const { name } of TOOLS) expect(body).toContain(`\`${name}\``);
    for (const name of readdirSync(path.join(REPOSITORY, 'references'))) expect(body).toContain(`(references/${name})`);
    const named = Array.from(body.matchAll(/`(\w+): /g), ([, name]) => name);
    expect([...Object.keys(RUN_ARGUMENTS), 'preview', 'identifiers']).toEqual(expect.arrayContaining(named));
  });
});
