import { prove } from '../harness/prove.js';

// No data catalog, so that a controller from before 1.5.0, which lacks that Kind, can run it.
prove({
  name: 'a workgroup and its prepared statement',
  folder: 'test/lab/proof/fixtures/athena',
  flavour: 'terraform',
  runs: [{ evidence: 'discovery' }],
});
