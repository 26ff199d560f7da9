import { CDK_METADATA, lackingPolicies } from '../../frontends/cloudformation/source/policies.js';
import { field } from '../../frontends/cloudformation/source/syntax.js';
import { UsageError } from '../../model/diagnostic.js';
import { LIMITS } from '../../model/limits.js';
import { printableText } from '../../model/value.js';
import type { AdoptionRecord, RecordedResource } from '../../record/record.js';
import { type CheckFinding, chooseDeployment, type ReleaseCheck, stageTest } from '../recorded.js';
import { NESTED_STACK } from '../release.js';
import { EMPTIERS } from './emptiers.js';
import { type SavedStack, type SavedStacks, type StackRow, savedStacksOf } from './saved-stacks.js';

const MINUTES_VALID = 60;
/** In these, the template that CloudFormation returns is the one in force. */
const SETTLED = /^(CREATE|UPDATE|UPDATE_ROLLBACK|IMPORT|IMPORT_ROLLBACK)_COMPLETE$/;
const WORST_FIRST = ['wrong-stack', 'empties', 'deleted'];

export interface StackCheck extends ReleaseCheck {
  readonly stack: string;
  /** How many resources outlive the stack. */
  readonly retained: number;
}

export interface StackCheckOptions {
  readonly root?: string | undefined;
  /** The addresses of resources that the user wants deleted with the stack. */
  readonly allowDelete?: readonly string[] | undefined;
  readonly now?: Date;
}

/** Deleting the stack, as its `save.sh` recorded it, must delete no resource. */
export function checkStack(record: AdoptionRecord, json: unknown, options: StackCheckOptions = {}): StackCheck {
  const saved = savedStacksOf(json);
  // Pulumi's aws-native has CloudFormation's types, and addresses with colons.
  const ofStacks = record.resources.filter(({ type, address }) => type.includes('::') && !address.includes(':'));
  if (!ofStacks.some(({ released }) => released)) {
    throw new UsageError('adoption.json releases no CloudFormation resource, so no stack can be checked.');
  }
  const logicalIds = new Set(saved.top.rows.map((row) => row.LogicalResourceId));
  const fit = (own: readonly RecordedResource[]): number =>
    own.filter((one) => logicalIds.has(one.address)).length / (strangeness(own, saved.top) ? ofStacks.length + 1 : 1);
  const [root, own] = chooseDeployment(ofStacks, fit, options.root);
  const released = own.filter((resource) => resource.released);

  const deletion = new Deletion(saved, released, options.allowDelete ?? []);
  deletion.walk(saved.top, [], false);
  const { problems, warnings, seen, retained } = deletion;
  const unknown = options.allowDelete?.find((address) => !seen.has(address));
  if (unknown !== undefined) throw new UsageError(`--allow-delete names ${unknown}, which the stack does not hold.`);

  const stranger = strangeness(own, saved.top);
  if (stranger) problems.push({ code: 'wrong-stack', message: `This is not the stack of ${root}: ${stranger}.` });
  const age = Math.abs((options.now ?? new Date()).getTime() - saved.savedAt.getTime()) / 60_000;
  if (age > MINUTES_VALID) {
    const message = `The stack was not saved in the last ${MINUTES_VALID} minutes, and may have changed. Save it again.`;
    problems.push({ code: 'old-reading', message });
  }
  const isDone = stageTest(own, 'released');
  for (const resource of released) {
    const { address, type, stage } = resource;
    if (seen.get(address) !== type && !isDone(resource)) {
      const remedy = 'Check the stack, or generate again with discovery.';
      problems.push({ code: 'not-in-stack', address, message: `The stack has no ${type} at ${address}. ${remedy}` });
    } else if (stage === 'observing') {
      const message = `${address} is not promoted: while it is read-only, nothing manages it.`;
      warnings.push({ code: 'not-ready', address, message });
    }
  }
  if (record.gated && !released.some(stageTest(own, 'promoted', 'released'))) {
    problems.push({ code: 'nothing-promoted', message: `No object of ${root} is promoted, so none can be released.` });
  }
  const rank = ({ code }: CheckFinding): number => WORST_FIRST.indexOf(code) + 1 || WORST_FIRST.length + 1;
  problems.sort((a, b) => rank(a) - rank(b));
  return { passed: problems.length === 0, root, stack: saved.top.name, retained, problems, warnings };
}

/** How the saved stack differs from what the record knows of a deployment. */
function strangeness(own: readonly RecordedResource[], { id, name, parent }: SavedStack): string | undefined {
  if (parent !== undefined) return `${name} is nested in another`;
  const [, , , region, account] = id.split(':');
  for (const [what, actual] of [
    ['stack', name],
    ['region', region],
    ['account', account],
  ] as const) {
    const known = own.flatMap((resource) => resource[what] ?? []);
    if (known.length > 0 && !known.some((one) => one === actual)) return `its ${what} is ${actual}, not ${known[0]}`;
  }
  return undefined;
}

/** What CloudFormation would do to each resource of a stack that it deletes. */
class Deletion {
  readonly problems: CheckFinding[] = [];
  readonly warnings: CheckFinding[] = [];
  /** The type at each address. */
  readonly seen = new Map<string, string>();
  retained = 0;
  readonly #released: ReadonlySet<string>;

  constructor(
    private readonly saved: SavedStacks,
    released: readonly RecordedResource[],
    private readonly allowed: readonly string[],
  ) {
    this.#released = new Set(released.map(({ address }) => address));
  }

  /** `isDetached`: a stack around it is retained, so this deletion does not reach it. */
  walk(stack: SavedStack, nesting: readonly string[], isDetached: boolean): void {
    const { name, status, isListedWhole, exports } = stack;
    if (!SETTLED.test(status)) {
      const message = `${name} is in ${status}, so its template may not be the one in force. Wait, and save it again.`;
      this.problems.push({ code: 'unsettled-stack', message });
    }
    if (!isListedWhole) {
      this.problems.push({ code: 'incomplete-stack', message: `Only some resources of ${name} are listed.` });
    }
    if (exports.length > 0 && !isDetached) {
      const message = `${name} cannot be deleted while another stack imports ${exports.join(', ')}.`;
      this.warnings.push({ code: 'exports', message });
    }
    for (const row of stack.rows) {
      const path = [...nesting, row.LogicalResourceId];
      this.seen.set(path.join('/'), row.ResourceType);
      if (row.ResourceType === NESTED_STACK) this.#nested(stack, row, path, isDetached);
      else if (row.ResourceType !== CDK_METADATA) this.#resource(stack, row, path.join('/'), isDetached);
    }
  }

  #nested(parent: SavedStack, row: StackRow, path: readonly string[], isDetached: boolean): void {
    const address = path.join('/');
    const isKept = !lackingPolicies(parent.declarations.get(row.LogicalResourceId)).includes('DeletionPolicy');
    const stack = path.length > LIMITS.unitDepth ? undefined : this.saved.byId.get(row.PhysicalResourceId ?? '');
    if (isKept) {
      const message = `The nested stack ${address} is retained, so it stays in CloudFormation as a stack of its own.`;
      this.warnings.push({ code: 'detached', address, message });
    }
    if (stack) this.walk(stack, path, isDetached || isKept);
    else if (!isKept && !isDetached) {
      const message = `The nested stack ${address} was not saved, so whatever it holds may be deleted.`;
      this.problems.push({ code: 'incomplete-stack', address, message });
    }
  }

  #resource(stack: SavedStack, row: StackRow, address: string, isDetached: boolean): void {
    const finding = (code: string, text: string): CheckFinding => ({ code, address, message: `${address} ${text}` });
    const declaration = stack.declarations.get(row.LogicalResourceId);
    const lacking = lackingPolicies(declaration);
    const isReleased = this.#released.has(address);

    if (printableText(field(declaration, 'Type')) !== row.ResourceType) {
      const remedy = 'It must be the one that `get-template --template-stage Processed` gives.';
      this.problems.push(finding('not-in-template', `(${row.ResourceType}) is not in the saved template. ${remedy}`));
    } else if (lacking.length === 0) {
      this.retained += 1;
    } else if (EMPTIERS.has(row.ResourceType) && lacking.includes('DeletionPolicy')) {
      this.problems.push(finding('empties', 'would EMPTY its bucket or repository, even a retained one. Retain it.'));
    } else if (!isReleased && this.allowed.includes(address)) {
      this.warnings.push(finding('allowed-delete', `(${row.ResourceType}) will be deleted, as you allowed.`));
    } else if (!isReleased && isDetached) {
      this.warnings.push(finding('detached', `(${row.ResourceType}) would be deleted with its detached stack.`));
    } else if (lacking.includes('DeletionPolicy')) {
      const otherwise = isReleased ? '' : ', or pass --allow-delete';
      const remedy = `Deploy \`DeletionPolicy: Retain\` on it${otherwise}.`;
      this.problems.push(finding('deleted', `(${row.ResourceType}) would be DELETED. ${remedy}`));
    } else {
      const text = 'would be deleted by an update that replaces it. Deploy `UpdateReplacePolicy: Retain` on it.';
      this.problems.push(finding('replaceable', text));
    }
  }
}
