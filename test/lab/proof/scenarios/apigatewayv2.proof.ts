import { prove } from '../harness/prove.js';

prove({
  name: 'an HTTP API, its stage and its domain name',
  folder: 'test/lab/proof/fixtures/apigatewayv2',
  flavour: 'terraform',
  // Terraform waits for a status that moto does not give a domain name.
  deploysThroughProxy: true,
  runs: [{ evidence: 'discovery' }],
});
