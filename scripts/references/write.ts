import { writeFileSync } from 'node:fs';
import { referencePages } from './pages.js';

for (const [name, content] of await referencePages()) {
  writeFileSync(new URL(`../../references/${name}`, import.meta.url), content);
}
