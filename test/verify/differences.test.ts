import { expect, it } from 'vitest';
import vpc from '../../src/kinds/ec2/vpc.js';
import { fieldDifferences } from '../../src/verify/differences.js';

// As ec2 1.19.1 logged it for a VPC whose default security group has no rules.
const logged = { path: ['DisallowSecurityGroupDefaultRules'], desired: false, live: true };
const field = 'disallowSecurityGroupDefaultRules';

it("takes the controller's own default for a withheld field to be harmless, but not a value in the spec", () => {
  expect(fieldDifferences(vpc, { spec: {} }, [logged])).toEqual([{ field, writes: false }]);
  const asked = { ...logged, desired: true, live: false };
  expect(fieldDifferences(vpc, { spec: { [field]: true } }, [asked])).toEqual([{ field, writes: true }]);
});
