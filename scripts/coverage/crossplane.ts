// What becomes of some Crossplane code: npm run coverage:crossplane -- FOLDER  docs/testing.md has the method.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseAllDocuments } from 'yaml';
import { definitionId } from '../../src/frontends/crossplane/composition/notes.js';
import { prepare, write } from '../../src/generate.js';
import { groupBy } from '../../src/model/collections.js';
import { unitsAround } from '../../src/model/scope.js';
import { table } from '../../src/text/markdown.js';

interface Declared {
  readonly file: string;
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
}

const AWS_GROUP = /\.aws\.(m\.)?(upbound|crossplane)\.io(\/|$)/;
const UNEXPLAINED = 'NO GRAPH AND NO REASON';

/** Read apart from the front end, so that what it overlooks is counted. */
function declaredIn(directory: string): Declared[] {
  const files = readdirSync(directory, { recursive: true, encoding: 'utf8' }).filter((file) => /\.ya?ml$/.test(file));
  return files.flatMap((file) =>
    parseAllDocuments(readFileSync(path.join(directory, file), 'utf8'), { logLevel: 'silent' }).map((document) => ({
      file,
      apiVersion: String(document.get('apiVersion')),
      kind: String(document.get('kind')),
      name: String(document.getIn(['metadata', 'name'])),
    })),
  );
}

function counts(heading: string, labels: readonly string[]): string {
  const rows = Array.from(groupBy(labels, String), ([label, alike]) => [label, String(alike.length)]);
  return table([heading, 'Count'], [...rows, ['All', String(labels.length)]]);
}

const [directory] = process.argv.slice(2);
if (directory === undefined) throw new Error('Name a folder.');
const out = mkdtempSync(path.join(tmpdir(), 'ack-adopt-coverage-'));
const request = { directory, out, region: 'us-east-1', account: '123456789012' };
const prepared = await prepare(request);
const { audit } = await write(prepared, request, false);
rmSync(out, { recursive: true });

const { plan, graphs } = prepared;
const units = new Map(plan.estate.units.map((unit) => [unit.id, unit]));
const withGraph = new Set(graphs.flatMap(({ instances }) => instances.map(({ group }) => group.unit.id)));
const inGraph = new Set(
  plan.estate.resources
    .map((resource) => unitsAround(resource, units))
    .filter(([outermost]) => outermost && withGraph.has(outermost.id))
    .flat(),
);

function fateOf({ file, name }: Declared): string {
  const instances = plan.estate.units.filter(
    ({ definition }) => definition === definitionId({ at: { file, line: 1 }, name }),
  );
  if (instances.some(({ id }) => withGraph.has(id))) return 'A graph of its own';
  if (instances.some((unit) => inGraph.has(unit))) return "Part of another's graph";
  const note = plan.diagnostics.find(
    ({ code, message, at }) =>
      ['no-graph', 'graph-fallback'].includes(code) &&
      ((at?.file === file && message.includes(` ${name} `)) || instances.some((unit) => unit.at === at)),
  );
  return note ? `No graph, ${note.message.slice(note.message.indexOf('because'))}` : UNEXPLAINED;
}

const declared = declaredIn(directory);
const fates = declared.filter(({ kind }) => kind === 'Composition').map(fateOf);
const entries = plan.entries.filter(({ resource }) => AWS_GROUP.test(resource.declaredType ?? resource.type));
const managed = declared.filter(({ apiVersion }) => AWS_GROUP.test(apiVersion));
const verdictsOf = groupBy(
  entries,
  ({ resource }) => `${(resource.declaredType ?? resource.type).split('.')[0]} in ${resource.at.file}`,
);
const overlooked = [...groupBy(managed, ({ file, kind }) => `${kind} in ${file}`)].filter(
  ([place, alike]) => (verdictsOf.get(place)?.length ?? 0) < alike.length,
);

console.log(`${counts('Compositions', fates)}\n`);
console.log(
  `${counts(
    'Managed resources, declared or composed',
    entries.map(({ verdict }) => verdict),
  )}\n`,
);
console.log(`${managed.length} are declared directly. The audit ${audit.passed ? 'passed' : 'FAILED'}.`);
for (const [place] of overlooked) console.log(`NO VERDICT: ${place}`);
process.exitCode = audit.passed && overlooked.length === 0 && !fates.includes(UNEXPLAINED) ? 0 : 1;
