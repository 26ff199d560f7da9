import {
  bySpec,
  type CheckContext,
  defineKind,
  type Input,
  noField,
  toolOnly,
  untilDiscovered,
} from '../../mapping/index.js';
import { FIXED, skipUnlessOurs } from '../common-rules.js';

const DESCRIBE = 'ssm describe-document --name {name}';

function unknownAttachments(spec: Input, { live }: CheckContext): string | undefined {
  if (!live?.get('AttachmentsInformation').isSet() || spec.get('attachments').isSet()) return undefined;
  return 'AWS does not say where its attachments came from, and any update would make a version without them.';
}

export default defineKind('Document', {
  facts: {
    name: { spec: 'name', partOf: { arn: /[^/]+$/ } },
    arn: { built: 'arn:{partition}:ssm:{region}:{account}:document/{name}' },
  },
  identity: bySpec('name'),
  awsOwned: { facts: { name: /^AWS-/ } },
  // The controller compares the tags but never writes them. Any difference sends the content as a new version.
  needsAckTagsFirst: true,
  fields: {
    content: { ifOmitted: 'rewritten', compared: 'as-text' },
    displayName: 'rewritten',
    documentFormat: { ifOmitted: 'rewritten', default: 'JSON' },
    targetType: 'rewritten',
    versionName: 'rewritten',
    tags: 'rewritten',
    documentType: FIXED,
    requires: FIXED,
    attachments: { ifOmitted: 'ignored', unread: true },
  },
  skip: skipUnlessOurs('Owner'),
  holds: [
    untilDiscovered('The controller never reads the content, and any update would make it the latest version.'),
    unknownAttachments,
  ],

  terraform: {
    sources: [
      {
        type: 'aws_ssm_document',
        // For an Automation document, `arn` says `document/` or `automation-definition/` by the provider's version.
        attributes: { id: 'name', name: 'name' },
        rules: {
          attachments_source: 'attachments',
          permissions: noField('ACK neither reads nor changes whom a document is shared with.'),
        },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::SSM::Document',
        attributes: { Ref: 'name' },
        rules: {
          Content: 'content',
          UpdateMethod: toolOnly('It steers how CloudFormation changes the document.'),
        },
      },
    ],
  },

  live: {
    find: [
      { call: 'ssm list-documents --filters Key=Owner,Values=Self', each: 'DocumentIdentifiers[].Name', as: 'name' },
    ],
    reads: [
      {
        call: DESCRIBE,
        pick: 'Document',
        absent: ['InvalidDocument'],
        quotes: { content: ['Description', 'Parameters', 'Hash', 'Sha1'] },
      },
      // Unless it is asked for in its own format, a YAML document comes as JSON.
      {
        as: 'Content',
        using: { call: DESCRIBE, each: 'Document.DocumentFormat', as: 'documentFormat' },
        call: 'ssm get-document --name {name} --document-format {documentFormat}',
        pick: 'Content',
      },
    ],
    match: ['documentType'],
  },
});
