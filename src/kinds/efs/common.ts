import { type Fact, type Step, untilDiscovered } from '../../mapping/index.js';

export const UNTIL_DISCOVERED = untilDiscovered('The controller compares it with what EFS filled in.');

export const FILE_SYSTEM: Fact = { spec: 'fileSystemID', ofAnother: true };

export function eachFileSystem(as: string): Step {
  return { call: 'efs describe-file-systems', each: 'FileSystems[].FileSystemId', as };
}
