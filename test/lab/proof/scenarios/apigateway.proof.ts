import { prove } from '../harness/prove.js';

const MADE_UP = 'Terraform makes up its id, and AWS has none.';

prove({
  name: 'a REST API with its parts, a key and a VPC link',
  folder: 'test/lab/proof/fixtures/apigateway',
  flavour: 'terraform',
  deploysThroughProxy: true,
  uncheckedIds: {
    'aws_api_gateway_method.get': MADE_UP,
    'aws_api_gateway_stage.live': MADE_UP,
    'aws_api_gateway_integration.get': MADE_UP,
    'aws_api_gateway_method_response.ok': MADE_UP,
    'aws_api_gateway_integration_response.ok': MADE_UP,
  },
  runs: [{ evidence: 'state+discovery' }],
});
