import { readFileSync } from 'node:fs';
import type { PlanCheck, PlanFinding } from '../../decommission/check-plan.js';
import { UsageError } from '../../model/diagnostic.js';
import { readRecord } from '../../record/read.js';
import { RECORD_FILE } from '../../workspace/output-paths.js';
import { decodeText } from '../../workspace/text.js';
import { type Command, EXIT, JSON_OPTION } from '../command.js';
import { firstLines, inert, paint, print, printJson } from '../terminal.js';

const MOST_FINDINGS_SHOWN = 30;

export const checkPlanCommand: Command = {
  usage: '<dir> --plan FILE',
  summary: 'Check that a Terraform plan forgets exactly what ACK takes over, and changes nothing else',
  options: {
    plan: { value: 'FILE', help: 'The saved output of terraform show -json PLAN' },
    root: { value: 'ROOT', help: 'The deployment or root that the plan is of, if several could be meant' },
    json: JSON_OPTION,
  },
  examples: ['ack-adopt check-plan ack-adoption --plan release.json'],
  async run(args) {
    const file = args.one('plan');
    if (file === undefined) throw new UsageError('Give the plan with --plan FILE.');
    const { outputFolderIn } = await import('../../audit/folder.js');
    const record = readRecord(outputFolderIn(args.directory()));
    if (!record) throw new UsageError(`There is no ${RECORD_FILE} in ${args.directory()}. Generate first.`);

    const { checkPlan } = await import('../../decommission/check-plan.js');
    const check = checkPlan(record, readPlan(file), args.one('root'));
    if (args.has('json')) printJson(check);
    else print(checkLines(check).join('\n'));
    return check.passed ? EXIT.done : EXIT.failed;
  },
};

function readPlan(file: string): unknown {
  try {
    return JSON.parse(decodeText(readFileSync(file)));
  } catch (error) {
    // The parser's own message quotes the text, which may be a secret.
    const { code } = error as NodeJS.ErrnoException;
    const problem = code ? `cannot be read (${code})` : 'is not JSON';
    throw new UsageError(`${file} ${problem}. Save it with \`terraform show -json PLAN > FILE\`.`);
  }
}

function checkLines({ passed, root, forgotten, problems, warnings }: PlanCheck): string[] {
  const verdict = passed
    ? `The plan passes: it forgets all that ${inert(root)} releases (${forgotten}), and changes no other resource.`
    : 'The plan fails. Do not apply it.';
  return [
    ...findingLines(paint('yellow', 'warning'), warnings),
    ...findingLines(paint('red', 'error'), problems),
    verdict,
  ];
}

function findingLines(label: string, findings: readonly PlanFinding[]): string[] {
  return firstLines(findings, MOST_FINDINGS_SHOWN, `${label}: `, ({ message }) => message);
}
