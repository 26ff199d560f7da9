import { cpSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { prove } from '../harness/prove.js';

const NAME = 'terraform-aws-vpc with NAT';
const CHECKOUTS = process.env.ACK_LAB_PUBLIC_MODULES;

/** The call, with the contributor's copy of the module beside it. */
function withModule(module: string): string {
  const folder = mkdtempSync(join(process.env.ACK_LAB_RUN ?? '', 'vpc-module-'));
  cpSync('test/lab/proof/fixtures/vpc-module', folder, { recursive: true });
  const filter = (path: string): boolean => path === module || path.endsWith('.tf');
  cpSync(module, join(folder, 'modules/vpc'), { recursive: true, filter });
  return folder;
}

if (CHECKOUTS) {
  prove({
    name: NAME,
    folder: withModule(join(CHECKOUTS, 'terraform-aws-vpc')),
    flavour: 'terraform',
    runs: [
      { evidence: 'discovery', notReady: { 'module.vpc.aws_default_network_acl.this[0]': /would undo each change/ } },
      { evidence: 'discovery', kro: true, writers: 'ignore-drift' },
    ],
  });
} else {
  test(NAME, ({ skip }) => skip('ACK_LAB_PUBLIC_MODULES names no folder that holds terraform-aws-vpc.'));
}
