import {
  ackArn,
  all,
  byAdoptionFields,
  cannotExpress,
  defineKind,
  erases,
  into,
  noField,
  unless,
} from '../../mapping/index.js';
import { API_ACTION, TERRAFORM_ACTION, whyActionsAreHeld } from './actions.js';
import { EACH_LOAD_BALANCER, eachListener, READ_TAGS, UNTIL_DISCOVERED, withAlbAlias } from './common.js';
import { BALANCER_CONTROLLER, LISTENER_SWITCHERS } from './writers.js';

const MTLS_HEADERS = ['', '_issuer', '_leaf', '_serial_number', '_subject', '_validity'].map(
  (part) => `mtls_clientcert${part}`,
);
const CORS_HEADERS = [
  'allow_credentials',
  'allow_headers',
  'allow_methods',
  'allow_origin',
  'expose_headers',
  'max_age',
];
const RESPONSE_HEADERS = [
  ...CORS_HEADERS.map((header) => `access_control_${header}`),
  'content_security_policy',
  'strict_transport_security',
  'x_content_type_options',
  'x_frame_options',
];
const LISTENER_ATTRIBUTES = [
  ...[...MTLS_HEADERS, 'tls_cipher_suite', 'tls_version'].map(
    (header) => `routing_http_request_x_amzn_${header}_header_name`,
  ),
  ...RESPONSE_HEADERS.map((header) => `routing_http_response_${header}_header_value`),
  'routing_http_response_server_enabled',
  'tcp_idle_timeout_seconds',
];

const ADVERTISED_NAMES = cannotExpress("advertising the trust store's CA names", (input) => input.string() === 'on');
const API_AUTHENTICATION = into('mutualAuthentication', { AdvertiseTrustStoreCaNames: ADVERTISED_NAMES });
const EXTRA_CERTIFICATE = "ACK manages only a listener's default certificate, and leaves this one in place.";

export default defineKind('Listener', {
  facts: { arn: ackArn({ live: 'ListenerArn' }) },
  identity: byAdoptionFields({ arn: 'arn' }),
  fields: {
    defaultActions: {
      ifOmitted: erases('replace the default actions'),
      writtenBy: LISTENER_SWITCHERS,
      members: {
        targetGroupARN: { refersTo: 'elbv2/TargetGroup' },
        'forwardConfig.targetGroups.targetGroupARN': { refersTo: 'elbv2/TargetGroup' },
      },
    },
    alpnPolicy: 'rewritten',
    certificates: { ifOmitted: 'rewritten', writtenBy: [BALANCER_CONTROLLER] },
    loadBalancerARN: { ifOmitted: 'rewritten', refersTo: 'elbv2/LoadBalancer' },
    mutualAuthentication: 'rewritten',
    port: 'rewritten',
    protocol: 'rewritten',
    sslPolicy: 'rewritten',
    tags: 'ignored',
  },
  holds: [UNTIL_DISCOVERED, (spec) => whyActionsAreHeld(spec.get('defaultActions'))],

  terraform: {
    sources: withAlbAlias({
      type: 'aws_lb_listener',
      attributes: { id: 'arn', arn: 'arn' },
      rules: {
        port: unless(0, 'port'),
        certificate_arn: 'certificates.certificateARN',
        default_action: into('defaultActions', TERRAFORM_ACTION),
        mutual_authentication: into('mutualAuthentication', { advertise_trust_store_ca_names: ADVERTISED_NAMES }),
        ...all(LISTENER_ATTRIBUTES, noField()),
      },
    }),
    leavesAlone: { aws_lb_listener_certificate: EXTRA_CERTIFICATE, aws_alb_listener_certificate: EXTRA_CERTIFICATE },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::ElasticLoadBalancingV2::Listener',
        attributes: { Ref: 'arn', ListenerArn: 'arn' },
        rules: {
          DefaultActions: into('defaultActions', API_ACTION),
          MutualAuthentication: API_AUTHENTICATION,
          ListenerAttributes: noField(),
        },
      },
    ],
    leavesAlone: { 'AWS::ElasticLoadBalancingV2::ListenerCertificate': EXTRA_CERTIFICATE },
  },

  live: {
    find: [EACH_LOAD_BALANCER, eachListener('arn')],
    reads: [
      { call: 'elbv2 describe-listeners --listener-arns {arn}', pick: 'Listeners[0]', absent: ['ListenerNotFound'] },
      READ_TAGS,
    ],
    rules: { DefaultActions: into('defaultActions', API_ACTION), MutualAuthentication: API_AUTHENTICATION },
    match: ['loadBalancerARN', 'port'],
  },
});
