import type { Findings } from '../findings.js';
import { entriesOf, type Syntax } from '../source/syntax.js';

export const RESOURCE_ATTRIBUTES: ReadonlySet<string> = new Set([
  ...'Type Properties Condition DependsOn Metadata Description Version'.split(' '),
  ...'CreationPolicy DeletionPolicy UpdatePolicy UpdateReplacePolicy'.split(' '),
  // SAM's own, and one that is reported as a macro.
  ...'Connectors IgnoreGlobals Fn::Transform'.split(' '),
]);

export const SECTIONS: ReadonlySet<string> = new Set([
  ...'AWSTemplateFormatVersion Description Metadata Transform Globals Hooks Rules'.split(' '),
  ...'Parameters Mappings Conditions Resources Outputs'.split(' '),
]);

/** A key that is newer than this code, or meant for a preprocessor, may decide what is deployed. */
export function unknownKeyDoubts(
  node: Syntax,
  known: ReadonlySet<string>,
  owner: string,
  findings: Findings,
): string[] {
  return [...entriesOf(node)].flatMap(([key, { at }]) => {
    if (known.has(key)) return [];
    const doubt = `${owner} has the key ${key}, whose effect is not known`;
    const remedy = 'If it is misspelt or misplaced, correct it. Otherwise only discovery can show what is deployed.';
    findings.report({ severity: 'warning', code: 'unknown-construct', message: `${doubt}.`, remedy, at });
    return doubt;
  });
}
