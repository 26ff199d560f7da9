import { isScalar, scalarText } from '../../src/model/value.js';
import { saved } from './support.js';

/** What the transform generates and the front end leaves to the processed template, by design. */
const NOT_EXPANDED = /^AWS::(AppSync|CodeDeploy|Serverless)::|^AWS::Lambda::Version$/;
const COMPUTED_BY_SAM = /is not expanded$|at deployment$|may come from a macro/;

/** The part of the deployed stack's resource list that gives the logical ids which end in a digest of an upload. */
export function digestsOf({ Resources }, stack: string) {
  const StackResourceSummaries = Object.entries<{ Type: string }>(Resources)
    .filter(([id, { Type }]) => /::(LayerVersion|Deployment)$/.test(Type) && /[0-9a-f]{10}$/.test(id))
    .map(([id, { Type }]) => ({ LogicalResourceId: id, ResourceType: Type }));
  return saved({
    [`cloudformation list-stack-resources --stack-name ${stack}`]: { StackResourceSummaries, NextToken: 'more' },
  });
}

/**
 * Holds the expansion of one SAM template against the evaluation of the transform's own output.
 * `withheld` lists the places where the expansion says that it does not know.
 */
export function compareWithTransform(ours, theirs) {
  const result = { agreed: [], withheld: [], differences: [], missing: [] };
  const remaining = new Map(ours.filter((resource) => !resource.unit).map((resource) => [resource.address, resource]));

  for (const expected of theirs.filter((resource) => !resource.unit)) {
    const actual = remaining.get(expected.address);
    remaining.delete(expected.address);
    if (NOT_EXPANDED.test(actual?.type ?? expected.type)) continue;
    if (!actual) {
      result.missing.push(expected.address);
      continue;
    }
    const found = { withheld: [], differences: [] };
    if (actual.type !== expected.type) found.differences.push(`${actual.address} is a ${actual.type}`);
    compare(actual.attributes, expected.attributes, actual.address, found);
    result.withheld.push(...found.withheld);
    result.differences.push(...found.differences);
    if (found.differences.length === 0) result.agreed.push(actual.address);
  }
  for (const { address, type } of remaining.values()) {
    if (!NOT_EXPANDED.test(type)) result.differences.push(`${address} is not generated`);
  }
  return result;
}

function compare(actual, expected, place, found) {
  if (actual?.is === 'unknown' && COMPUTED_BY_SAM.test(actual.why.message) && !actual.secret) {
    found.withheld.push(place);
  } else if (actual?.is === 'map' && expected?.is === 'map') {
    for (const key of new Set([...actual.entries.keys(), ...expected.entries.keys()])) {
      compare(actual.entries.get(key), expected.entries.get(key), `${place}.${key}`, found);
    }
  } else if (actual?.is === 'list' && expected?.is === 'list') {
    for (let index = 0; index < Math.max(actual.items.length, expected.items.length); index++) {
      compare(actual.items[index], expected.items[index], `${place}[${index}]`, found);
    }
  } else if (describe(actual) !== describe(expected)) {
    found.differences.push(`${place}: ${describe(actual)} instead of ${describe(expected)}`);
  }
}

function describe(value) {
  if (!value) return 'nothing';
  if (isScalar(value)) return 'meaning' in value ? String(value.meaning) : scalarText(value);
  if (value.refersTo) return `<${value.refersTo.resource.split('::').pop()}.${value.refersTo.attribute}>`;
  if (value.pending?.operator === 'concat') return value.pending.args.map(describe).join('');
  return value.is === 'unknown' ? `<${value.why.cause}>` : `a ${value.is}`;
}
