// Writes data/cloudformation-types.json: the property and attribute names of every CloudFormation type.
// Run with `npx tsx scripts/cloudformation-types.ts` after updating @aws-cdk/aws-service-spec.
import { writeFileSync } from 'node:fs';
import { loadAwsServiceSpecSync } from '@aws-cdk/aws-service-spec';

const database = loadAwsServiceSpecSync();
type ResourceSpec = ReturnType<typeof database.all<'resource'>>[number];
type Properties = ResourceSpec['properties'];
type PropertyType = Properties[string]['type'];

/** The attributes, then the resource's own shape, then the nested ones. See `TypeSchema` for the notation. */
function describe(resource: ResourceSpec): string[] {
  const shapes: string[] = [];
  const indexes = new Map<string, number>();

  function shapeOf(id: string, members: () => string[]): number {
    const earlier = indexes.get(id);
    if (earlier !== undefined) return earlier;
    const index = indexes.size;
    indexes.set(id, index);
    shapes[index] = members().join(' ');
    return index;
  }

  function member(name: string, type: PropertyType): string {
    if (type.type === 'boolean') return `${name}?`;
    const index = nestedShape(type);
    return index === undefined ? name : `${name}=${index}`;
  }

  function membersOf(properties: Properties): string[] {
    // A property whose type has changed still takes its earlier forms.
    return Object.entries(properties).map(([name, { type, previousTypes = [] }]) =>
      previousTypes.some((earlier) => earlier.type === 'ref') ? name : member(name, type),
    );
  }

  function nestedShape(type: PropertyType): number | undefined {
    if (type.type === 'array') return nestedShape(type.element);
    if (type.type === 'map' && type.element.type === 'ref') {
      return shapeOf(`map of ${type.element.reference.$ref}`, () => [member('*', type.element)]);
    }
    if (type.type !== 'ref') return undefined;
    const { $id, properties } = database.get('typeDefinition', type.reference.$ref);
    return Object.keys(properties).length === 0 ? undefined : shapeOf($id, () => membersOf(properties));
  }

  shapeOf('resource', () => membersOf(resource.properties));
  return [Object.keys(resource.attributes).join(' '), ...shapes];
}

const lines = database
  .all('resource')
  .filter((resource) => !resource.cloudFormationType.startsWith('AWS::Serverless::'))
  .map((resource) => `${JSON.stringify(resource.cloudFormationType)}:${JSON.stringify(describe(resource))}`)
  .sort();
writeFileSync(new URL('../data/cloudformation-types.json', import.meta.url), `{\n${lines.join(',\n')}\n}\n`);
