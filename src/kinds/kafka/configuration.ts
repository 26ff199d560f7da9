import { ackArn, byAdoptionFields, convert, defineKind, toolOnly } from '../../mapping/index.js';
import { NAME, NOT_FOUND } from './common.js';

const DESCRIBE = 'kafka describe-configuration --arn {arn}';

/** The CRD holds the file in base64, as the AWS CLI prints it. */
const SERVER_PROPERTIES = convert('serverProperties', (text) => Buffer.from(text.string() ?? '').toString('base64'));

export default defineKind('Configuration', {
  facts: {
    arn: ackArn({ live: 'Arn' }),
    name: NAME,
    revision: { status: 'latestRevision.revision', live: 'LatestRevision.Revision' },
  },
  identity: byAdoptionFields({ arn: 'arn' }),
  fields: {
    description: 'rewritten',
    kafkaVersions: 'rewritten',
    name: 'rewritten',
    serverProperties: {
      ifOmitted: 'rewritten',
      // The latest revision is compared byte for byte, and any difference writes a new one.
      evidence: 'discovery',
    },
  },

  terraform: {
    sources: [
      {
        type: 'aws_msk_configuration',
        attributes: { id: 'arn', arn: 'arn', name: 'name', latest_revision: 'revision' },
        rules: { server_properties: SERVER_PROPERTIES },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::MSK::Configuration',
        attributes: { Ref: 'arn', Arn: 'arn', 'LatestRevision.Revision': 'revision' },
        rules: {
          KafkaVersionsList: 'kafkaVersions',
          ServerProperties: SERVER_PROPERTIES,
          LatestRevision: toolOnly('AWS numbers the revisions.'),
        },
      },
    ],
  },

  live: {
    find: [{ call: 'kafka list-configurations', each: 'Configurations[].Arn', as: 'arn' }],
    reads: [
      { call: DESCRIBE, absent: NOT_FOUND },
      {
        as: 'ServerProperties',
        using: { call: DESCRIBE, each: 'LatestRevision.Revision', as: 'latest' },
        call: 'kafka describe-configuration-revision --arn {arn} --revision {latest}',
        pick: 'ServerProperties',
      },
    ],
  },
});
