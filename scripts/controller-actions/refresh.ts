// Rewrites data/controller-actions.json for checkouts of ACK controllers: npm run refresh:actions -- sqs-controller...
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { findCrd } from '../../src/catalog/catalog.js';
import { actionsOf, PREFIXES } from './iam-names.js';

const TABLE = new URL('../../data/controller-actions.json', import.meta.url);
/** A call through the client, or the input or paginator of one that is made through an interface. */
const OPERATION = /\bsdkapi\.([A-Z]\w+)\(|\b(?:svcsdk|s3control)\.(?:New(\w+)Paginator|(\w+)Input)\b/g;
const OWN_IMPORT = /"github\.com\/aws-controllers-k8s\/([a-z0-9]+)-controller\/(pkg\/[^"]+)"/g;

function codeIn(folder: string): string {
  const files = readdirSync(folder).filter((name) => name.endsWith('.go') && !name.endsWith('_test.go'));
  return files.map((name) => readFileSync(path.join(folder, name), 'utf8').replace(/^\s*\/\/.*$/gm, '')).join('\n');
}

/** Each Kind has a package, which may call through the controller's shared ones. */
function rowsOf(checkout: string): [string, string[]][] {
  const service = path.basename(path.resolve(checkout)).replace(/-controller$/, '');
  const resources = path.join(checkout, 'pkg/resource');
  const packages = readdirSync(resources, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return packages.flatMap(({ name }): [string, string[]][] => {
    const code = codeIn(path.join(resources, name));
    const kind = /\bKind:\s+"(\w+)"/.exec(code)?.[1];
    if (kind === undefined || !findCrd(service, kind)) return [];
    const shared = new Set(
      [...code.matchAll(OWN_IMPORT)].flatMap(([, owner, folder = '']) => (owner === service ? folder : [])),
    );
    const all = [code, ...Array.from(shared, (folder) => codeIn(path.join(checkout, folder)))].join('\n');
    const operations = Array.from(all.matchAll(OPERATION), (match) => match[1] ?? match[2] ?? match[3] ?? '');
    const actions = operations
      .filter((operation) => operation !== 'Options')
      .flatMap((operation) => actionsOf(PREFIXES[service] ?? service, operation));
    return [[`${service}/${kind}`, [...new Set(actions)].sort()]];
  });
}

const checkouts = process.argv.slice(2);
if (checkouts.length === 0) throw new Error('Usage: npm run refresh:actions -- SERVICE-controller...');
const rows = checkouts.flatMap(rowsOf);
const table = { ...JSON.parse(readFileSync(TABLE, 'utf8')), ...Object.fromEntries(rows) };
const lines = Object.keys(table)
  .sort()
  .map((kind) => `${JSON.stringify(kind)}: ${JSON.stringify(table[kind])}`);
writeFileSync(TABLE, `{\n${lines.join(',\n')}\n}\n`);
console.log(`Wrote the actions of ${rows.length} Kinds.`);
