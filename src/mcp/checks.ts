import { checkPlan } from '../decommission/check-plan.js';
import { checkStack } from '../decommission/cloudformation/check-stack.js';
import { checkExport } from '../decommission/crossplane/check-export.js';
import { checkPreview } from '../decommission/pulumi/check-preview.js';
import { UsageError } from '../model/diagnostic.js';
import type { Json } from '../model/json.js';
import type { AdoptionRecord } from '../record/record.js';
import { checkControllers } from '../verify/check-controllers.js';
import { openOutput, orUsageError } from '../verify/input.js';
import { checkAllowed } from '../workspace/boundary.js';

interface CheckRequest {
  readonly directory: string;
  readonly file: string;
  readonly root?: string;
  readonly only?: readonly string[];
  readonly allowDelete?: readonly string[];
  readonly allowedFolders: readonly string[];
}

interface Outcome {
  readonly passed: boolean;
  readonly verdict: string;
  readonly problems: readonly { readonly message: string }[];
  readonly warnings: readonly { readonly message: string }[];
}

type Check = (record: AdoptionRecord, saved: () => Json, request: CheckRequest) => Outcome | Promise<Outcome>;

const CHECKS = {
  controllers(_record, _saved, { directory, file }) {
    const { passed, services } = checkControllers(directory, file);
    const problems = services.flatMap(({ service, problems }) =>
      problems.map((text) => ({ message: `${service}: ${text}` })),
    );
    return {
      passed,
      problems,
      warnings: [],
      verdict: passed ? 'The controllers pass.' : 'The controllers FAIL. Apply nothing yet.',
    };
  },
  plan(record, saved, { root }) {
    const check = checkPlan(record, saved(), root);
    const passes = `The plan passes: it forgets all that ${check.root} releases (${check.forgotten}), and changes no other resource.`;
    return { ...check, verdict: check.passed ? passes : 'The plan FAILS. Do not apply it.' };
  },
  stack(record, saved, { root, allowDelete }) {
    const check = checkStack(record, saved(), { root, allowDelete });
    const passes = `The stack passes: deleting ${check.stack} leaves its resources (${check.retained}) in place.`;
    return {
      ...check,
      verdict: check.passed ? passes : 'The stack FAILS. Do not delete it, or any resource from its template.',
    };
  },
  preview(record, saved, { root }) {
    const check = checkPreview(record, saved(), root);
    const passes = `The preview passes: it lets go of what ${check.root} releases (${check.forgotten}), and changes nothing else.`;
    return { ...check, verdict: check.passed ? passes : 'The preview FAILS. Do not run the update.' };
  },
  export(record, saved, { root, only }) {
    const check = checkExport(record, saved(), { root, only });
    const passes = `The export passes: deleting what ${check.root} releases (${check.orphaned}) leaves it in AWS.`;
    return {
      ...check,
      verdict: check.passed ? passes : 'The export FAILS. Delete no claim, composite or managed resource.',
    };
  },
} as const satisfies Record<string, Check>;

export async function runCheck(what: keyof typeof CHECKS, request: CheckRequest): Promise<Outcome> {
  const { directory, file, allowedFolders } = request;
  if (request.only?.length && what !== 'export')
    throw new UsageError('only narrows the check of an export alone. Leave it out.');
  checkAllowed(file, allowedFolders);
  const { record, folder } = openOutput(directory, allowedFolders);
  const check: Check = CHECKS[what];
  return check(record, () => orUsageError(folder, [file], () => folder.readJson(folder.pathOf(file))), request);
}
