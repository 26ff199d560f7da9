import type { Step } from '../../mapping/index.js';

/** EFS keeps a vault and a plan of its own, under `aws/efs/`. Nobody else may put a slash in a name. */
export const RESERVED = /^aws\//;

export const NOT_FOUND = ['ResourceNotFoundException'];

export function eachPlan(as: string): Step {
  return { call: 'backup list-backup-plans', each: 'BackupPlansList[].BackupPlanId', as };
}
