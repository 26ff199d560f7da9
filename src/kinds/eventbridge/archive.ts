import { ackArn, bySpec, cannotExpress, defineKind } from '../../mapping/index.js';

const OWN_KEY = cannotExpress('encryption with a customer managed key');

export default defineKind('Archive', {
  facts: {
    name: { spec: 'name', partOf: { arn: /[^/]+$/ } },
    arn: ackArn({ built: 'arn:{partition}:events:{region}:{account}:archive/{name}', live: 'ArchiveArn' }),
  },
  identity: bySpec('name'),
  fields: {
    description: 'rewritten',
    eventPattern: { ifOmitted: 'rewritten', compared: 'as-text' },
    eventSourceARN: { ifOmitted: 'rewritten', refersTo: 'eventbridge/EventBus' },
    retentionDays: { ifOmitted: 'rewritten', default: 0 },
  },

  terraform: {
    sources: [
      {
        type: 'aws_cloudwatch_event_archive',
        attributes: { id: 'name', name: 'name', arn: 'arn' },
        rules: { kms_key_identifier: OWN_KEY },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::Events::Archive',
        attributes: { Ref: 'name', Arn: 'arn' },
        rules: { ArchiveName: 'name', SourceArn: 'eventSourceARN', KmsKeyIdentifier: OWN_KEY },
      },
    ],
  },

  live: {
    find: [{ call: 'events list-archives', each: 'Archives[].ArchiveName', as: 'name' }],
    reads: [{ call: 'events describe-archive --archive-name {name}', absent: ['ResourceNotFoundException'] }],
    rules: { ArchiveName: 'name', KmsKeyIdentifier: OWN_KEY },
    match: ['eventSourceARN'],
  },
});
