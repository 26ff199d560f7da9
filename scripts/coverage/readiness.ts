// How much of the deployed examples is ready: npm run readiness -- WORK  docs/coverage.md has the method.
import { prepare } from '../../src/generate.js';
import { groupBy } from '../../src/model/collections.js';
import type { AckObject } from '../../src/plan/plan.js';
import { table } from '../../src/text/markdown.js';
import { type Example, examplesIn, isDeployed, requestFor } from './examples.js';

interface Measured {
  readonly repository: string;
  readonly objects: readonly AckObject[];
}

const HEADER = ['Code', 'Examples', 'Objects', 'With another writer', 'Others', 'Of those, `ready`', 'Share'];

/** An apply may end early, so only what is in the state counts. */
async function measure(example: Example): Promise<Measured> {
  const { plan } = await prepare({ ...requestFor(example), discovered: example.discovered });
  const objects = plan.objects.filter(({ resource }) => resource.deployed);
  for (const { resource, findings } of objects) {
    for (const { message } of findings) console.error(`${example.name}: ${resource.address}: ${message}`);
  }
  return { repository: example.repository, objects };
}

function row(name: string, examples: readonly Measured[]): string[] {
  const objects = examples.flatMap((example) => example.objects);
  const others = objects.filter(({ findings }) => !findings.some(({ because }) => because === 'other-writer'));
  const ready = others.filter(({ verdict }) => verdict === 'ready').length;
  const counts = [examples.length, objects.length, objects.length - others.length, others.length, ready];
  return [name, ...counts.map(String), others.length > 0 ? `${((100 * ready) / others.length).toFixed(1)}%` : ''];
}

const [work] = process.argv.slice(2);
if (!work) throw new Error('Usage: npm run readiness -- WORK');

const measured: Measured[] = [];
for (const example of examplesIn(work).filter(isDeployed)) measured.push(await measure(example));

const counted = measured.filter(({ objects }) => objects.length > 0);
const rows = Array.from(
  groupBy(counted, ({ repository }) => repository),
  ([repository, examples]) => row(repository, examples),
);
console.log(table(HEADER, [...rows, row('All', counted)]));
