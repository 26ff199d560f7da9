import { cpSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { prove } from '../harness/prove.js';

const NAME = 'terraform-aws-vpc with NAT';
const MODULE = process.env.ACK_PROOF_VPC_MODULE;

/** The call, with the contributor's copy of the module beside it. */
function withModule(module: string): string {
  const folder = mkdtempSync(join(process.env.ACK_LAB_RUN ?? '', 'vpc-module-'));
  cpSync('test/lab/proof/fixtures/vpc-module', folder, { recursive: true });
  const filter = (path: string): boolean => path === module || path.endsWith('.tf');
  cpSync(module, join(folder, 'modules/vpc'), { recursive: true, filter });
  return folder;
}

if (MODULE) {
  prove({
    name: NAME,
    folder: withModule(MODULE),
    flavour: 'terraform',
    runs: [{ evidence: 'discovery' }, { evidence: 'discovery', kro: true }],
  });
} else {
  test(NAME, ({ skip }) => skip('ACK_PROOF_VPC_MODULE names no copy of terraform-aws-modules/terraform-aws-vpc.'));
}
