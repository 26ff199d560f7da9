import { all, bySpec, defineKind, noField } from '../../mapping/index.js';

const DESTINATION = 'The controller neither reads nor changes event destinations.';

// The CRD has only the name, and the controller never updates a set.
export default defineKind('ConfigurationSet', {
  facts: {
    name: { spec: 'name', partOf: { arn: /[^/]+$/ } },
    arn: { built: 'arn:{partition}:ses:{region}:{account}:configuration-set/{name}' },
  },
  identity: bySpec('name'),
  fields: {},

  terraform: {
    sources: [
      {
        type: 'aws_ses_configuration_set',
        attributes: { id: 'name', name: 'name', arn: 'arn' },
        rules: all(
          ['delivery_options', 'reputation_metrics_enabled', 'sending_enabled', 'tracking_options'],
          noField(),
        ),
      },
      {
        type: 'aws_sesv2_configuration_set',
        attributes: { id: 'name', configuration_set_name: 'name', arn: 'arn' },
        rules: {
          configuration_set_name: 'name',
          ...all(
            [
              'delivery_options',
              'reputation_options',
              'sending_options',
              'suppression_options',
              'tags',
              'tracking_options',
              'vdm_options',
            ],
            noField(),
          ),
        },
      },
    ],
    leavesAlone: all(['aws_ses_event_destination', 'aws_sesv2_configuration_set_event_destination'], DESTINATION),
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::SES::ConfigurationSet',
        attributes: { Ref: 'name' },
        rules: all(
          [
            'ArchivingOptions',
            'DeliveryOptions',
            'ReputationOptions',
            'SendingOptions',
            'SuppressionOptions',
            'Tags',
            'TrackingOptions',
            'VdmOptions',
          ],
          noField(),
        ),
      },
    ],
    leavesAlone: { 'AWS::SES::ConfigurationSetEventDestination': DESTINATION },
  },

  live: {
    find: [{ call: 'ses list-configuration-sets', each: 'ConfigurationSets[].Name', as: 'name' }],
    reads: [
      {
        call: 'ses describe-configuration-set --configuration-set-name {name}',
        pick: 'ConfigurationSet',
        absent: ['ConfigurationSetDoesNotExist'],
      },
    ],
  },
});
