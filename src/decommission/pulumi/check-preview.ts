import * as z from 'zod';
import { UsageError } from '../../model/diagnostic.js';
import type { AdoptionRecord, RecordedResource } from '../../record/record.js';
import { type CheckFinding, chooseDeployment, type ReleaseCheck, stageTest, startedWaves } from '../recorded.js';

// Only URNs, operations and options are read: the rest of a preview may hold secrets.
const STATE = z.object({
  custom: z.boolean(),
  external: z.boolean().optional(),
  protect: z.boolean().optional(),
  retainOnDelete: z.boolean().optional(),
});
const STEP = z.object({
  op: z.string(),
  urn: z.string().startsWith('urn:pulumi:'),
  oldState: STATE.optional(),
  newState: STATE.optional(),
});
const PREVIEW = z.object({
  steps: z.array(STEP),
  diagnostics: z.array(z.object({ severity: z.string().optional() })).default([]),
  changeSummary: z.record(z.string(), z.number()).optional(),
  maybeCorrupt: z.boolean().optional(),
});

type Step = z.infer<typeof STEP>;

/** The operations that write nothing to AWS. The last four concern resources that the stack only reads. */
const HARMLESS = new Set(['same', 'refresh', 'read', 'read-replacement', 'discard', 'discard-replaced']);

export interface PreviewCheck extends ReleaseCheck {
  /** How many of the promoted resources the update lets go of. */
  readonly forgotten: number;
}

/** The update, as `pulumi preview --json --show-sames` prints it, must let go of what is promoted and do nothing else. */
export function checkPreview(record: AdoptionRecord, json: unknown, requestedRoot?: string): PreviewCheck {
  const { data: preview } = PREVIEW.safeParse(json);
  if (!preview) throw new UsageError('That is no Pulumi preview. Run `pulumi preview --json --show-sames > FILE`.');
  const ofPulumi = record.resources.filter(({ type, address }) => type.includes(':') && address.includes('::'));
  if (!ofPulumi.some(({ released }) => released)) {
    throw new UsageError('adoption.json releases no Pulumi resource, so no preview can be checked.');
  }
  const { steps, diagnostics, changeSummary, maybeCorrupt } = preview;
  const shown = new Set(steps.map(({ urn }) => urn));
  const fit = (own: readonly RecordedResource[]): number => own.filter(({ urn = '' }) => shown.has(urn)).length;
  const [root, own] = chooseDeployment(ofPulumi, fit, requestedRoot);

  const isPromoted = stageTest(own, 'promoted', 'released');
  const promoted = own.filter((resource) => resource.released && isPromoted(resource));
  const promotedUrns = new Set(promoted.map(({ urn }) => urn));
  const deletions = steps.filter(({ op }) => op === 'delete');
  const leaving = new Set(deletions.map(({ urn }) => urn));

  const findings = steps.flatMap((step) => findingOn(step, promotedUrns.has(step.urn)) ?? []);
  const warnings = findings.filter(({ code }) => code === 'unmanaged');
  const problems = findings.filter(({ code }) => code !== 'unmanaged');
  problems.sort((a, b) => Number(b.code === 'destroyed') - Number(a.code === 'destroyed'));
  const isDone = stageTest(own, 'released');
  for (const resource of startedWaves(promoted, ({ urn = '' }) => leaving.has(urn))) {
    const { urn = '', address } = resource;
    const problem = (code: string, text: string): number =>
      problems.push({ code, address, message: `${address} ${text}` });
    if (leaving.has(urn)) continue;
    if (shown.has(urn)) problem('still-managed', 'stays in Pulumi, so both tools would write to it.');
    else if (isDone(resource)) continue;
    else if (urn) problem('not-in-preview', 'is not in the preview. Check the stack, and pass --show-sames.');
    else problem('unknown-urn', 'has no known URN. Generate again with --stack or --state.');
  }
  if (promoted.length === 0) {
    problems.push({ code: 'nothing-promoted', message: `No object of ${root} is promoted, so none can be released.` });
  }
  const hasErrors = maybeCorrupt || diagnostics.some(({ severity }) => severity === 'error');
  if (hasErrors || !changeSummary || (changeSummary.delete ?? 0) > deletions.length) {
    problems.unshift({
      code: 'incomplete-preview',
      message: 'The preview is not whole. Mend its errors, and run it again.',
    });
  }
  const forgotten = deletions.filter(({ urn, oldState }) => promotedUrns.has(urn) && oldState?.retainOnDelete).length;
  return { passed: problems.length === 0, root, forgotten, problems, warnings };
}

function findingOn({ op, urn, oldState, newState }: Step, isPromoted: boolean): CheckFinding | undefined {
  const finding = (code: string, text: string): CheckFinding => ({ code, address: urn, message: `${urn} ${text}` });
  const type = urn.split('::')[2]?.split('$').at(-1) ?? '';
  if (HARMLESS.has(op)) return undefined;
  if (op === 'delete' && oldState?.protect) {
    return finding('protected', 'is protected, so the update would stop halfway. Deploy `protect: false` first.');
  }
  // A component has nothing in AWS, and its members have steps of their own.
  if ((oldState ?? newState)?.custom === false) return undefined;
  if (op.includes('replace')) return finding('destroyed', 'would be REPLACED. Restore what its arguments were.');
  if (op !== 'delete') return finding('changed', `has a planned ${op}. Deploy other changes separately.`);
  if (type.startsWith('pulumi:providers:') || oldState?.external) return undefined;

  // The engine goes by the option in the state, whatever the code says now.
  if (!oldState?.retainOnDelete) {
    const remedy = isPromoted ? 'Restore its code, and deploy `retainOnDelete` first.' : 'Restore its code.';
    return finding('destroyed', `would be DESTROYED. ${remedy}`);
  }
  if (isPromoted) return undefined;
  return /^aws(-native)?:/.test(type)
    ? finding('not-released', 'would be forgotten, but no promoted object takes it over.')
    : finding('unmanaged', 'is retained, and nothing will manage it.');
}
