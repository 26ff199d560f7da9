// Rewrites data/crds from a folder of ACK CRDs: npm run refresh:crds -- FOLDER
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseAllDocuments } from 'yaml';
import { extractCrdFacts } from '../src/catalog/extract.js';

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Usage: npm run refresh:crds -- FOLDER');

const crds = readdirSync(folder)
  .filter((file) => /\.(ya?ml|json)$/.test(file))
  .sort()
  .flatMap((file) => [...parseAllDocuments(readFileSync(path.join(folder, file), 'utf8'))])
  .flatMap((document) => extractCrdFacts(document.toJS()));

for (const service of new Set(crds.map((crd) => crd.service))) {
  const lines = crds.filter((crd) => crd.service === service).map((crd) => JSON.stringify(crd));
  writeFileSync(new URL(`../data/crds/${service}.json`, import.meta.url), `[\n${lines.join(',\n')}\n]\n`);
}
console.log(`Wrote the facts of ${crds.length} CRDs.`);
