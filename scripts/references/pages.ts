import { examplesPage } from './examples.js';
import { adoptionFieldsPage, mappingPage } from './kinds.js';

/** The generated files of `references/`, by name. */
export async function referencePages(): Promise<Map<string, string>> {
  return new Map([
    ['iac-to-ack-mapping.md', `${mappingPage()}\n`],
    ['adoption-fields-ref.md', `${adoptionFieldsPage()}\n`],
    ['examples-iac-to-ack.md', `${await examplesPage()}\n`],
  ]);
}
