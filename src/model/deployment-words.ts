import path from 'node:path';

/** File names that every project of a flavour has, and that so tell no deployment from another. */
const GENERIC = ['', '.', 'Pulumi', 'template'];

/** The words of a deployment's id that set its objects' names apart from another's. */
export function wordsOfDeployment(id: string): string[] {
  const { dir, name } = path.posix.parse(id.replace(/^@/, ''));
  return [...dir.split('/'), name].filter((word) => !GENERIC.includes(word)).slice(-2);
}
