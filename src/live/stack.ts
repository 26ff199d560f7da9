import {
  type DeployedResource,
  type DeployedStack,
  isFullyRead,
} from '../frontends/cloudformation/deployment/deployed-stack.js';
import { nestedStackSkip, skipOf } from '../frontends/cloudformation/inventory/skips.js';
import { stackRecordsOf } from '../frontends/cloudformation/inventory/stack-records.js';
import { NESTED_STACK } from '../frontends/cloudformation/source/declaration.js';
import { agree } from '../model/environment.js';
import { idOf, type Resource, type Skip } from '../model/estate.js';
import { compareText } from '../model/json.js';
import { ownerInStack } from './owners.js';
import { matchOf, physicalIdPatterns } from './patterns.js';
import { tagsOf } from './place.js';
import type { Reading } from './reading.js';

const NEVER_MADE: Skip = { reason: 'The stack has not created it.', alternative: 'Nothing needs adopting.' };

/** The resources of a deployed stack and of those nested in it, from their lists alone. */
export function readStack(reading: Reading, name: string): void {
  const { home: place } = reading;
  const reply = place.reply(['cloudformation', 'list-stack-resources', '--stack-name', name]);
  if (reply?.is === 'error' && reply.code === 'ValidationError') {
    const message = `There is no stack ${name} in ${place.region} of the account ${place.account}.`;
    const remedy = 'Correct its name, --region or --account. If you have deleted it, leave it out.';
    reading.diagnostics.push({ severity: 'error', code: 'no-such-stack', message, remedy, at: reading.at });
    reading.incomplete.push(message);
    return;
  }
  const top = reading.stacks
    .all()
    .find((one) => one.name === name && agree(one.region, place.region) && agree(one.account, place.account));
  if (!top?.resources) {
    reading.lacks(`the resources of the stack ${name}`, reply?.is === 'error' ? reply.code : undefined);
    return;
  }

  const seen = new Set<DeployedStack>();
  function walk(stack: DeployedStack, nesting: readonly string[]): void {
    seen.add(stack);
    if (!isFullyRead(stack)) reading.lacks(`the resources of the stack ${stack.name}`, 'no whole answer');
    for (const [logicalId, listed] of [...(stack.resources ?? [])].sort(([a], [b]) => compareText(a, b))) {
      const resource = listedResource(reading, { top: name, stack, nesting, logicalId }, listed);
      if (resource) reading.resources.push(resource);
      const inner = listed.type === NESTED_STACK && listed.physicalId && reading.stacks.nested(listed.physicalId);
      if (!inner || seen.has(inner)) continue;
      addUnit(reading, nesting, logicalId);
      walk(inner, [...nesting, logicalId]);
    }
  }
  walk(top, []);
}

interface Position {
  readonly top: string;
  readonly stack: DeployedStack;
  readonly nesting: readonly string[];
  readonly logicalId: string;
}

function listedResource(reading: Reading, position: Position, listed: DeployedResource): Resource | undefined {
  const { top, stack, nesting, logicalId } = position;
  const { home: place } = reading;
  const { physicalId } = listed;
  const known = physicalIdPatterns(reading.kinds).get(listed.type);
  const type = known?.type ?? listed.type;
  const match = known && physicalId !== undefined ? matchOf(known.patterns, physicalId, place.bindings) : undefined;
  const stackEntry = {
    logicalId,
    nesting,
    stack: nesting.length > 0 ? (stack.id ?? stack.name) : top,
    retained: false,
  };
  // The steps that release a stack must name all that deleting it would delete, so `--type` only skips.
  const isLeftOut = known !== undefined && !reading.wanted.has(known.kind);
  const skip = isLeftOut
    ? LEFT_OUT
    : physicalId === undefined
      ? NEVER_MADE
      : skipFor(reading, type, known !== undefined);
  const discovered = match && place.read(match);
  const owner = known && ownerInStack(top, tagsOf(known.kind, discovered).tags);
  return {
    ...reading.resource([...nesting, logicalId].join('/'), type, logicalId, place, discovered),
    unit: nesting.length > 0 ? idOf(reading.selection.id, nesting.join('/')) : undefined,
    declaredType: type === listed.type ? undefined : listed.type,
    physicalId,
    skip,
    stackEntry,
    ...stackRecordsOf(stackEntry, top),
    selected: { facts: match?.key ?? new Map(), stack: top, owner },
  };
}

const LEFT_OUT: Skip = { reason: '--type leaves it out.', alternative: 'Generate again with its type.' };

function skipFor({ kinds }: Reading, type: string, hasKind: boolean): Skip | undefined {
  if (type === NESTED_STACK) return nestedStackSkip('Its resources are listed under its logical id.');
  const parents = hasKind ? [] : kinds.filter(({ cloudformation: { folds = {} } }) => Object.hasOwn(folds, type));
  if (parents.length === 0) return skipOf(type, '');
  return {
    reason: `It is part of a ${parents.map(({ name }) => name).join(' or ')}, and only its template says which.`,
    alternative: 'If that is adopted, its manifest has this from discovery. Retain it when you delete the stack.',
  };
}

function addUnit({ selection: { id: deployment }, units, at }: Reading, outer: readonly string[], name: string): void {
  const address = [...outer, name].join('/');
  const id = idOf(deployment, address);
  const parent = outer.length > 0 ? idOf(deployment, outer.join('/')) : undefined;
  const [inputs, outputs] = [new Map(), new Map()];
  units.push({ id, deployment, address, name, parent, definition: id, definitionName: name, at, inputs, outputs });
}
