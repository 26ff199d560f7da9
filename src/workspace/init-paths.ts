// What `init` and its script write, from the scanned folder.
export const CONFIG_FILE = 'ack-adopt.yaml';
export const INIT_FOLDER = '.ack-adopt';
export const PULL_SCRIPT = `${INIT_FOLDER}/pull.sh`;
export const PROPOSED_CONFIG = `${INIT_FOLDER}/proposed.yaml`;
export const STATE_FOLDER = `${INIT_FOLDER}/state`;

/** Whether it is the script's job to fill this file. */
export function isPulledState(file: string): boolean {
  return file.startsWith(`${STATE_FOLDER}/`);
}
