import { prove } from '../harness/prove.js';

prove({
  name: 'alarms and a dashboard',
  folder: 'test/kinds/fixtures/cloudwatch/terraform',
  flavour: 'terraform',
  runs: [{ evidence: 'discovery', unconfirmed: true }],
});
