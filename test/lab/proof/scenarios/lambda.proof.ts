import { prove } from '../harness/prove.js';

prove({
  name: 'a function with an alias, a mapping and a URL',
  folder: 'test/kinds/fixtures/lambda/terraform',
  flavour: 'terraform',
  // The state must hold the defaults that AWS reports and moto does not.
  deploysThroughProxy: true,
  async before({ aws }) {
    await aws(
      's3api',
      'create-bucket',
      '--bucket',
      'artifacts',
      '--create-bucket-configuration',
      'LocationConstraint=eu-west-1',
    );
    await aws('s3api', 'put-object', '--bucket', 'artifacts', '--key', 'worker.zip', '--body', 'package.json');
  },
  runs: [{ evidence: 'discovery' }, { evidence: 'trust-source' }],
});
