import type { Schema } from '../catalog/schema.js';
import type { Kind } from './kind.js';

/**
 * The spec fields behind a path in a controller's log, which has Go's names. It ends before the first part that the
 * CRD does not name, since that may be a user's key.
 */
export function specPathOf(kind: Kind, goNames: readonly string[]): string[] {
  const path: string[] = [];
  let schema: Schema | undefined = kind.crd.spec;
  for (const goName of goNames) {
    const properties: Schema['properties'] = schema?.properties ?? {};
    // A field whose name is a Go keyword ends in an underscore: `type_`.
    const name: string | undefined = Object.keys(properties).find(
      (field) => field.replace(/_$/, '').toLowerCase() === goName.toLowerCase(),
    );
    if (name === undefined) break;
    path.push(name);
    schema = properties[name];
  }
  return path;
}
