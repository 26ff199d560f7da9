import { all, byAdoptionFields, convert, defineKind, erases, noField, toolOnly, unless } from '../../mapping/index.js';
import { eachApi, NOT_FOUND, UNTIL_DISCOVERED } from './common.js';

const DEFINITION = noField('The controller never imports a definition. What it defined stays in place, unmanaged.');
const IMPORT_OPTION = toolOnly('It steers the import of the definition.');
const UNMANAGED = 'ACK has no Kind for this part of an API, and leaves it in place.';

export default defineKind('RestAPI', {
  facts: {
    id: { status: 'id' },
    name: { spec: 'name' },
    rootResourceId: { status: 'rootResourceID', live: 'rootResourceId' },
    arn: { built: 'arn:{partition}:apigateway:{region}::/restapis/{id}' },
    executionArn: { built: 'arn:{partition}:execute-api:{region}:{account}:{id}' },
  },
  identity: byAdoptionFields({ id: 'id' }),
  fields: {
    binaryMediaTypes: erases('remove the binary media types that are not listed'),
    disableExecuteAPIEndpoint: erases('open the default endpoint'),
    minimumCompressionSize: erases('turn compression off'),
    policy: erases('remove the resource policy'),
    apiKeySource: 'rewritten',
    description: 'rewritten',
    endpointAccessMode: 'rewritten',
    endpointConfiguration: { ifOmitted: 'rewritten', members: { vpcEndpointIDs: { refersTo: 'ec2/VPCEndpoint' } } },
    name: 'rewritten',
    securityPolicy: 'rewritten',
    version: 'rewritten',
    cloneFrom: 'ignored',
  },
  holds: [
    UNTIL_DISCOVERED,
    (spec) =>
      spec.has('policy')
        ? 'API Gateway returns its resource policy escaped, so the controller would put the policy again at every pass.'
        : undefined,
  ],

  terraform: {
    sources: [
      {
        type: 'aws_api_gateway_rest_api',
        attributes: {
          id: 'id',
          name: 'name',
          arn: 'arn',
          root_resource_id: 'rootResourceId',
          execution_arn: 'executionArn',
        },
        rules: {
          minimum_compression_size: unless(-1, 'minimumCompressionSize'),
          body: DEFINITION,
          ...all(['fail_on_warnings', 'parameters', 'put_rest_api_mode'], IMPORT_OPTION),
        },
      },
    ],
    folds: { aws_api_gateway_rest_api_policy: { parent: 'rest_api_id', rules: { policy: 'policy' } } },
    leavesAlone: {
      aws_api_gateway_gateway_response: UNMANAGED,
      aws_api_gateway_model: UNMANAGED,
      aws_api_gateway_request_validator: UNMANAGED,
    },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::ApiGateway::RestApi',
        attributes: { Ref: 'id', RestApiId: 'id', RootResourceId: 'rootResourceId' },
        rules: {
          ApiKeySourceType: 'apiKeySource',
          ...all(['Body', 'BodyS3Location'], DEFINITION),
          ...all(['FailOnWarnings', 'Mode', 'Parameters'], IMPORT_OPTION),
        },
      },
    ],
    leavesAlone: {
      'AWS::ApiGateway::GatewayResponse': UNMANAGED,
      'AWS::ApiGateway::Model': UNMANAGED,
      'AWS::ApiGateway::RequestValidator': UNMANAGED,
    },
  },

  live: {
    find: [eachApi('id')],
    reads: [{ call: 'apigateway get-rest-api --rest-api-id {id}', absent: NOT_FOUND }],
    rules: { policy: convert('policy', (policy) => policy.string()?.replace(/\\(.)/g, '$1')) },
    tags: 'tags',
  },
});
