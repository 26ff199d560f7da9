// Writes data/cloudformation-sam.json: SAM's policy templates and connector profiles, and the path of each AWS managed policy.
// Usage: npx tsx scripts/cloudformation-sam.ts FOLDER, the `samtranslator` folder of the aws-sam-translator package.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const [folder] = process.argv.slice(2);
if (folder === undefined) throw new Error('Name the samtranslator folder.');

const read = (file: string): string => readFileSync(path.join(folder, file), 'utf8');
const templates: Record<string, { Definition: unknown }> = JSON.parse(
  read('policy_templates_data/policy_templates.json'),
).Templates;
const arns: Record<string, string> = JSON.parse(read('internal/data/aws_managed_policies.json')).aws;
const connectors = JSON.parse(read('model/connector_profiles/profiles.json'));

const data = {
  source: `aws-sam-translator ${/__version__ = "(.+)"/.exec(read('__init__.py'))?.[1]} (Apache-2.0)`,
  policyTemplates: Object.fromEntries(Object.entries(templates).map(([name, { Definition }]) => [name, Definition])),
  connectorProfiles: connectors.Permissions,
  connectorEnds: connectors.CfnResourceProperties,
  managedPolicies: Object.values(arns).map((arn) => arn.replace('arn:aws:iam::aws:policy/', '')),
};
writeFileSync(new URL('../data/cloudformation-sam.json', import.meta.url), `${JSON.stringify(data)}\n`);
