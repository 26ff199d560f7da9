import type { Blocker } from '../../../model/blocker.js';
import type { Block } from '../syntax/tree.js';

/** What holds back the resources that read a data source which nothing answers. */
export function lookupBlocker({ labels }: Block): Blocker {
  return {
    kind: 'state',
    cause: `data.${labels.join('.')} is looked up when Terraform runs`,
    remedy: 'Save the output of `terraform state pull` for the root that reads it, and pass it as --state.',
  };
}
