import { ackArn, byAdoptionFields, chosenByAws, convert, defineKind, erases } from '../../mapping/index.js';

// IAM drops the scheme, and so does the ARN. The rules do likewise, and `normalise` puts it back for the manifest.
const ISSUER = convert('url', (url) => url.string()?.replace(/^https:\/\//, ''));

export default defineKind('OpenIDConnectProvider', {
  facts: {
    issuer: { spec: 'url', partOf: { arn: /(?<=:oidc-provider\/).+/ } },
    arn: ackArn({ built: 'arn:{partition}:iam::{account}:oidc-provider/{issuer}' }),
  },
  identity: byAdoptionFields({ arn: 'arn' }),
  foundInAnyRegion: true,
  changedOnlyBy: /^(aws_iam_|AWS::IAM::)/,
  fields: {
    clientIDs: erases('remove the audiences that are not listed'),
    url: { ifOmitted: 'rewritten', normalise: (url) => `https://${url.string()}` },
    thumbprints: { ifOmitted: 'rewritten', default: chosenByAws },
  },

  terraform: {
    sources: [
      {
        type: 'aws_iam_openid_connect_provider',
        attributes: { id: 'arn', arn: 'arn', url: 'issuer' },
        rules: { url: ISSUER, client_id_list: 'clientIDs', thumbprint_list: 'thumbprints' },
      },
    ],
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::IAM::OIDCProvider',
        attributes: { Ref: 'arn', Arn: 'arn' },
        rules: { Url: ISSUER, ClientIdList: 'clientIDs', ThumbprintList: 'thumbprints' },
      },
    ],
  },

  live: {
    find: [{ call: 'iam list-open-id-connect-providers', each: 'OpenIDConnectProviderList[].Arn', as: 'arn' }],
    reads: [
      { call: 'iam get-open-id-connect-provider --open-id-connect-provider-arn {arn}', absent: ['NoSuchEntity'] },
    ],
    rules: { Url: ISSUER, ClientIDList: 'clientIDs', ThumbprintList: 'thumbprints' },
    match: ['url'],
  },
});
