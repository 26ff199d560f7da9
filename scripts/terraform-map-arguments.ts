// Writes data/terraform-map-arguments.json: the AWS provider's arguments that are maps or objects, which in a
// .tf.json file look exactly like nested blocks.
// Run `terraform providers schema -json | npx tsx scripts/terraform-map-arguments.ts` in a root that uses the provider.
import { readFileSync, writeFileSync } from 'node:fs';

interface BlockSchema {
  readonly attributes?: Record<string, { type?: unknown; optional?: boolean; required?: boolean }>;
  readonly block_types?: Record<string, { block: BlockSchema }>;
}

function mapArguments(path: string, { attributes = {}, block_types = {} }: BlockSchema): string[] {
  const own = Object.entries(attributes).filter(([name, { type, optional, required }]) => {
    const isMap = type === 'dynamic' || (Array.isArray(type) && (type[0] === 'map' || type[0] === 'object'));
    return isMap && (optional || required) && name !== 'tags' && name !== 'tags_all';
  });
  return [
    ...own.map(([name]) => `${path}.${name}`),
    ...Object.entries(block_types).flatMap(([name, { block }]) => mapArguments(`${path}.${name}`, block)),
  ];
}

const provider = JSON.parse(readFileSync(0, 'utf8')).provider_schemas['registry.terraform.io/hashicorp/aws'];
const schemas: [string, { block: BlockSchema }][] = [
  ...Object.entries<{ block: BlockSchema }>(provider.resource_schemas),
  ...Object.entries<{ block: BlockSchema }>(provider.data_source_schemas),
];
const paths = new Set(schemas.flatMap(([type, { block }]) => mapArguments(type, block)));
const target = new URL('../data/terraform-map-arguments.json', import.meta.url);
writeFileSync(target, `${JSON.stringify([...paths].sort(), null, 1)}\n`);
