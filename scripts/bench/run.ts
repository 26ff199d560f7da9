// npm run bench [-- rivals | discovery-40 | discovery-1000 | scale | scale-ROW | server]. docs/performance.md has the method.
import { cpSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { table } from '../../src/text/markdown.js';
import { cloudFormation, type Files, terraform, VPC_CALL, writeFiles } from './estates.js';
import { median, timeDiscovery, timeGenerate, timeProgram, timeServer } from './measure.js';
import { SCALE_ROWS, type ScaleRow, weigh } from './scale.js';

const SAMPLES = 3;
const scratch = mkdtempSync(path.join(tmpdir(), 'ack-adopt-bench-'));
const rows: string[][] = [];

function estate(files: Files): string {
  return writeFiles(mkdtempSync(path.join(scratch, 'estate-')), files);
}

function report(what: string, measured: string, target: string, isMet: boolean | undefined): void {
  const outcome = isMet ? 'met' : 'MISSED';
  rows.push([what, measured, target, isMet === undefined ? 'not run' : outcome]);
  console.error(rows.at(-1)?.join(' | '));
  if (isMet === false) process.exitCode = 1;
}

/** The two take turns, so that a busy moment slows both. */
function race(
  what: string,
  folder: string,
  [rival, ...args]: readonly [string, ...string[]],
  factor: number,
  timeOurs = (): number => timeGenerate(folder).seconds,
): void {
  const pairs = Array.from({ length: SAMPLES }, () => [timeOurs(), timeProgram(rival, args, folder).seconds] as const);
  const [ours, theirs] = [median(pairs.map(([one]) => one)), median(pairs.map(([, other]) => other))];
  const measured = `${ours.toFixed(2)} s against ${theirs.toFixed(2)} s: ${(theirs / ours).toFixed(1)}×`;
  report(
    `${what}, against ${rival}`,
    measured,
    factor === 1 ? 'as fast' : `${factor}× faster`,
    theirs / ours >= factor,
  );
}

function racePlan(what: string, folder: string): void {
  timeProgram('terraform', ['init'], folder);
  race(what, folder, ['terraform', 'plan', '-refresh=false'], 10);
}

function rivals(): void {
  // Outside the lab, Terraform would look for the real AWS.
  if (!process.env.ACK_LAB_RUN) {
    report('Against Terraform and cfn-lint', 'needs the lab', '', undefined);
    return;
  }
  racePlan('40 Terraform resources', estate(terraform(40)));

  const checkouts = process.env.ACK_LAB_PUBLIC_MODULES;
  if (checkouts) {
    const vpcModule = path.join(checkouts, 'terraform-aws-vpc');
    const folder = estate(VPC_CALL);
    for (const file of readdirSync(vpcModule).filter((name) => name.endsWith('.tf'))) {
      cpSync(path.join(vpcModule, file), path.join(folder, 'vpc', file));
    }
    racePlan('The vpc module', folder);
  } else {
    report('The vpc module, against terraform', 'needs ACK_LAB_PUBLIC_MODULES', '', undefined);
  }

  for (const resources of [40, 2000]) {
    const templates = cloudFormation(resources);
    const command = ['cfn-lint', '--non-zero-exit-code', 'none', '--', ...Object.keys(templates)] as const;
    race(`${resources} CloudFormation resources`, estate(templates), command, 3);
  }
}

async function discovery(resources: number): Promise<void> {
  const what = `Discovery and generate, ${resources.toLocaleString('en')} resources`;
  if (!process.env.ACK_LAB_RUN) {
    report(what, 'needs the lab', '', undefined);
    return;
  }
  await fetch(`${process.env.AWS_ENDPOINT_URL}/moto-api/reset`, { method: 'POST' });
  const folder = estate(terraform(resources));
  timeProgram('terraform', ['init'], folder);
  // Most of an apply is waiting for queues.
  timeProgram('terraform', ['apply', '-auto-approve', '-parallelism=100'], folder);
  race(what, folder, ['terraform', 'plan', '-refresh-only'], 1, () => timeDiscovery(folder));
}

function scale(row: ScaleRow): void {
  const samples = weigh(row, 10_000, SAMPLES, scratch);
  const seconds = median(samples.map((sample) => sample.seconds));
  const cpuSeconds = median(samples.map((sample) => sample.cpuSeconds));
  const megabytes = Math.max(...samples.map((sample) => sample.megabytes));
  const measured = `${seconds.toFixed(1)} s (CPU ${cpuSeconds.toFixed(1)} s), ${megabytes.toFixed(0)} MB`;
  report(`${row.title}, 10,000 resources`, measured, 'under 10 s and 1 GB', seconds < 10 && megabytes < 1000);

  const [small = 0, large = 0] = [5000, 50_000]
    .flatMap((resources) => weigh(row, resources, 1, scratch))
    .map((one) => one.seconds);
  const growth = `${small.toFixed(1)} s to ${large.toFixed(1)} s: ${(large / small).toFixed(1)}×`;
  report(`${row.title}, 5,000 to 50,000`, growth, 'at most 12×', large / small <= 12);
}

async function server(): Promise<void> {
  const folder = estate(terraform(1000));
  const samples = [];
  for (let turn = 0; turn < SAMPLES; turn += 1) {
    samples.push({ bare: timeProgram(process.execPath, ['-e', ''], folder).seconds, ...(await timeServer(folder)) });
  }
  const [bare = 0, start = 0, first = 0, repeated = 0] = (['bare', 'start', 'first', 'repeated'] as const).map(
    (part) => 1000 * median(samples.map((sample) => sample[part])),
  );
  const versus = (a: number, b: number, ratio: number): string =>
    `${a.toFixed(0)} ms against ${b.toFixed(0)} ms: ${ratio.toFixed(1)}×`;
  report('`initialize`, against a bare Node start', versus(start, bare, start / bare), 'at most 4×', start / bare <= 4);
  report(
    'A repeated call on 1,000 resources',
    versus(repeated, first, first / repeated),
    '5× faster',
    first / repeated >= 5,
  );
}

try {
  const parts = new Map<string, () => void | Promise<void>>([
    ['rivals', rivals],
    ['discovery-40', () => discovery(40)],
    ['discovery-1000', () => discovery(1000)],
    ...Object.entries(SCALE_ROWS).map(([name, row]) => [`scale-${name}`, () => scale(row)] as const),
    ['server', server],
  ]);
  const wanted = process.argv.slice(2);
  const selects = (word: string, name: string): boolean => name === word || name.startsWith(`${word}-`);
  const stray = wanted.find((word) => ![...parts.keys()].some((name) => selects(word, name)));
  if (stray) throw new Error(`There is no part ${stray}. The parts are ${[...parts.keys()].join(', ')}.`);
  for (const [name, part] of parts) {
    if (wanted.length === 0 || wanted.some((word) => selects(word, name))) await part();
  }
  console.log(table(['Measure', 'Result', 'Target', ''], rows));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
