import { prove } from '../harness/prove.js';

prove({
  name: 'a module that is called twice',
  folder: 'test/lab/proof/fixtures/modules',
  flavour: 'terraform',
  runs: [{ evidence: 'discovery', kro: true }],
});

prove({
  name: 'a nested stack that is used twice',
  folder: 'test/lab/proof/fixtures/nested',
  flavour: 'cloudformation',
  runs: [{ evidence: 'discovery', kro: true }],
});
