import { readFileSync, writeFileSync } from 'node:fs';
import { OPTIONS_PAGE, withOptionsTable } from './options.js';
import { referencePages } from './pages.js';

for (const [name, content] of await referencePages()) {
  writeFileSync(new URL(`../../references/${name}`, import.meta.url), content);
}
writeFileSync(OPTIONS_PAGE, withOptionsTable(readFileSync(OPTIONS_PAGE, 'utf8')));
