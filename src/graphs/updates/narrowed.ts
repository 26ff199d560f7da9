import { type JsonObject, objectOf } from '../../model/json.js';
import { whyOnlyAdopts } from '../graph.js';
import { type Declared, isRequired, markerOf, readDeclared } from './declared.js';

/**
 * What an update no longer takes of an instance with `create`, each as a clause. The user writes those, so no run can
 * check them. The arguments are the `spec` of an RGD: as a cluster may have it, as it was built, and as it is written.
 */
export function narrowings(live: JsonObject, wanted: JsonObject, written: JsonObject): string[] {
  const [before, built, after] = [live, wanted, written].map(({ schema }) => readDeclared(objectOf(schema)));
  if (whyOnlyAdopts(live) !== undefined) return [];
  const reason = whyOnlyAdopts(written);
  return reason === undefined ? inFields(before, built, after, 'spec') : [`it refuses \`create\`, because ${reason}`];
}

function inFields(
  before: Declared | undefined,
  built: Declared | undefined,
  after: Declared | undefined,
  parent: string,
): string[] {
  return [...(after?.fields ?? [])].flatMap(([name, field]) => {
    const [was, wanted, path] = [before?.fields?.get(name), built?.fields?.get(name), `${parent}.${name}`];
    if (field.fields) return inFields(was, wanted, field, path);
    const rules = rulesOf(field);
    const isStricter = was && rules.some((rule) => !rulesOf(was).includes(rule));
    if (isStricter)
      return rules.includes('false') ? `it refuses ${path}` : `${path} must pass \`${rules.join(' && ')}\``;
    // The written schema cannot require it, so kro would wait and say nothing.
    const isNeeded = wanted && isRequired(wanted);
    if (isNeeded && (!was || markerOf(was, 'default') !== undefined)) return `it needs ${path}`;
    return [];
  });
}

function rulesOf({ markers }: Declared): string[] {
  return markers.flatMap((marker) => markerOf({ markers: [marker] }, 'validation') ?? []);
}
