import { byAdoptionFields, defineKind, erases, filledIn, together } from '../../mapping/index.js';
import { namedFacts, under } from './common.js';

export default defineKind('OriginAccessControl', {
  facts: namedFacts('originAccessControlConfig', 'origin-access-control'),
  identity: byAdoptionFields({ id: 'id' }),
  foundInAnyRegion: true,
  fields: {
    originAccessControlConfig: {
      ifOmitted: erases('replace the whole configuration'),
      normalise: (config, _, { layer }) => (layer === 'live' ? config : filledIn(config, { description: '' })),
    },
  },

  terraform: {
    sources: [
      {
        type: 'aws_cloudfront_origin_access_control',
        attributes: { id: 'id', name: 'name', arn: 'arn' },
        rules: under('originAccessControlConfig', {
          name: 'name',
          'name + description': together('description', (own) => {
            const description = own.get('description').take();
            return description && description.is !== 'null' ? description : 'Managed by Terraform';
          }),
          origin_access_control_origin_type: 'originAccessControlOriginType',
          signing_behavior: 'signingBehavior',
          signing_protocol: 'signingProtocol',
        }),
      },
    ],
  },

  cloudformation: {
    sources: [{ type: 'AWS::CloudFront::OriginAccessControl', attributes: { Ref: 'id', Id: 'id' } }],
  },

  live: {
    find: [{ call: 'cloudfront list-origin-access-controls', each: 'OriginAccessControlList.Items[].Id', as: 'id' }],
    reads: [
      {
        call: 'cloudfront get-origin-access-control --id {id}',
        pick: 'OriginAccessControl',
        absent: ['NoSuchOriginAccessControl'],
      },
    ],
  },
});
