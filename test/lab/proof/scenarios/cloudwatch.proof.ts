import { prove } from '../harness/prove.js';

prove({
  name: 'alarms and a dashboard',
  folder: 'test/kinds/fixtures/cloudwatch/terraform',
  flavour: 'terraform',
  // The provider speaks CBOR to CloudWatch, as the controller does.
  deploysThroughProxy: true,
  runs: [{ evidence: 'discovery' }],
});
