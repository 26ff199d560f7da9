// Writes data/terraform-collections.json: which attributes of the AWS provider's resources are lists of strings, and
// which are sets. State does not tell them apart, and a release patch must put the same type in their place.
// Run `terraform providers schema -json | npx tsx scripts/terraform-collections.ts` in a root that uses the provider.
import { readFileSync, writeFileSync } from 'node:fs';

interface Schema {
  readonly block: { readonly attributes?: Record<string, { type?: unknown }> };
}

const provider = JSON.parse(readFileSync(0, 'utf8')).provider_schemas['registry.terraform.io/hashicorp/aws'];
const table: Record<string, Record<string, string>> = { list: {}, set: {} };
for (const [collection, byType] of Object.entries(table)) {
  for (const [resource, { block }] of Object.entries<Schema>(provider.resource_schemas)) {
    const attributes = Object.entries(block.attributes ?? {});
    const names = attributes.flatMap(([name, { type }]) => (String(type) === `${collection},string` ? name : []));
    if (names.length > 0) byType[resource] = names.join(' ');
  }
}
writeFileSync(new URL('../data/terraform-collections.json', import.meta.url), `${JSON.stringify(table, null, 1)}\n`);
