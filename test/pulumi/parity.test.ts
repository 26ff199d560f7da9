import { readFileSync } from 'node:fs';
import { camelCase } from 'change-case';
import { describe, expect, it } from 'vitest';
import { graphOf } from '../graphs/support.js';
import { planOf, withDocumentsParsed } from '../kinds/support.js';
import { python, typescript } from './support.js';

/** Each fixture is one module in three languages. The programs fit the declarations of Pulumi's AWS SDK 7.48.0. */
const CORE_SERVICES =
  `cloudfront dynamodb ec2 ecr eks elasticache eventbridge iam kafka kms lambda opensearchservice rds
  route53 s3 secretsmanager sns sqs ssm`.split(/\s+/);

function projectsOf(service) {
  const read = (file) => readFileSync(new URL(`fixtures/parity/${service}/${file}`, import.meta.url), 'utf8');
  const inputs = Object.entries(JSON.parse(read('inputs.json')));
  const hcl = inputs.map(([name, value]) => `${name} = ${JSON.stringify(value)}`).join('\n');
  const args = JSON.stringify(Object.fromEntries(inputs.map(([name, value]) => [camelCase(name), value])));
  const keywords = inputs.map(([name, value]) => `${name}=${JSON.stringify(value)}`).join(', ');
  return {
    Terraform: { 'main.tf': `module "shop" {\nsource = "./service"\n${hcl}\n}`, 'service/main.tf': read('main.tf') },
    TypeScript: typescript(`import { Service } from "./service"; new Service("shop", ${args});`, {
      'service.ts': read('service.ts'),
    }),
    Python: python(`from service import Service\ntrue, false = True, False\nService("shop", ${keywords})`, {
      'service.py': read('service.py'),
    }),
  };
}

/** Each tool signs the descriptions that it fills in. */
function unsigned(json) {
  return JSON.parse(JSON.stringify(json).replace(/Managed by (Terraform|Pulumi)/g, 'Managed'));
}

async function objectsOf(files) {
  const { plan, unrecognised } = await planOf(files, { trustSource: true });
  expect(unrecognised).toEqual([]);
  const objects = plan.objects.map(({ kind, name, verdict, spec, adoptionFields }) => [
    `${kind.name} ${name}`,
    { verdict, adoptionFields, spec: withDocumentsParsed(spec) },
  ]);
  return unsigned({
    objects: Object.fromEntries(objects),
    verdicts: plan.entries.map(({ verdict }) => verdict).sort(),
  });
}

async function rgdOf(files) {
  const { schema, resources, instances } = await graphOf(files);
  // A program may have branches that were not taken, so only Terraform's graph can create.
  delete schema.spec.create;
  // A description names inputs as their language does.
  const inCamelCase = (description) => description.replace(/\w+_\w+/g, (name) => camelCase(name));
  const described = JSON.parse(JSON.stringify(schema).replace(/works it out from .*? in a way/g, inCamelCase));
  return unsigned({ schema: described, resources, instances });
}

describe.each(CORE_SERVICES)('%s', (service) => {
  const { Terraform, ...programs } = projectsOf(service);

  it.each(Object.keys(programs))('has the specs and verdicts of Terraform in %s', async (language) => {
    const expected = await objectsOf(Terraform);
    expect(Object.keys(expected.objects).length).toBeGreaterThan(1);
    expect(await objectsOf(programs[language])).toEqual(expected);
  });

  it.each(Object.keys(programs))('has the graph of Terraform in %s', async (language) => {
    const expected = await rgdOf(Terraform);
    expect(JSON.stringify(expected.resources)).toContain('schema.spec.');
    expect(await rgdOf(programs[language])).toEqual(expected);
  });
});
