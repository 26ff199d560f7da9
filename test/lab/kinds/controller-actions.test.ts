import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { actionsOfKind } from '../../../src/catalog/catalog.js';
import { KINDS } from '../../../src/kinds/index.js';

const IAM_SERVICES = `${process.env.ACK_LAB_TOOLS}/env/lib/python3.12/site-packages/cfnlint/data/AdditionalSpecs/Policies.json`;
const iamServices = JSON.parse(readFileSync(IAM_SERVICES, 'utf8'));

test.each(KINDS.map(({ id }) => id))("%s: IAM has every action of its controller's calls", (id) => {
  const unknown = actionsOfKind(id).filter((action) => {
    const [service, name] = action.toLowerCase().split(':');
    return !iamServices[service]?.Actions[name];
  });
  expect(unknown, 'name them in scripts/controller-actions/iam-names.ts, and refresh').toEqual([]);
});
