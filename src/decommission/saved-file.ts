import { makeIgnoredFolder } from '../text/shell.js';
import { INIT_FOLDER } from '../workspace/init-paths.js';

const FOLDER = `${INIT_FOLDER}/saved`;

/**
 * A shell command that saves what `save` prints, and then runs the commands that are made for that file. It may hold
 * secrets, and beside the user's code it could replace a file of theirs, so it goes into a folder that git ignores.
 */
export function withSavedFile(save: string, name: string, commands: (file: string) => readonly string[]): string[] {
  const file = `${FOLDER}/${name}`;
  const steps = [makeIgnoredFolder(FOLDER).join(' && '), `${save} > ${file}`, ...commands(file)];
  return steps.join(' &&\n  ').split('\n');
}
