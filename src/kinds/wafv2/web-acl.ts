import { all, cannotExpress, defineKind, erases } from '../../mapping/index.js';
import { cloudFormationSource, terraformSource, wafIdentity, wafLive } from './common.js';
import { API_RULES, TERRAFORM_DEFAULT_ACTION, TERRAFORM_RULES, untranslated } from './rules.js';

const NEWER_SETTING = cannotExpress('some of the newer web ACL settings');
const ASSOCIATION = 'ACK neither reads nor changes what a web ACL protects.';
const UNTRANSLATED_LOGGING = untranslated('loggingConfiguration');

export default defineKind('WebACL', {
  ...wafIdentity('webacl'),
  awsOwned: { live: 'ManagedByFirewallManager' },
  fields: {
    customResponseBodies: erases('remove the response bodies that are not listed'),
    loggingConfiguration: { ifOmitted: erases('turn logging off'), unread: true },
    rules: erases('remove the rules that are not listed'),
    tokenDomains: erases('remove the token domains that are not listed'),
    associationConfig: 'rewritten',
    captchaConfig: 'rewritten',
    challengeConfig: 'rewritten',
    defaultAction: 'rewritten',
    description: 'rewritten',
    visibilityConfig: 'rewritten',
    tags: 'ignored',
  },
  holds: [
    () =>
      'The controller compares rules and logging in a form of its own, ' +
      'and any difference would make it replace them all.',
  ],

  terraform: {
    sources: [
      terraformSource('aws_wafv2_web_acl', {
        ...TERRAFORM_RULES,
        rule_json: untranslated('rules'),
        default_action: TERRAFORM_DEFAULT_ACTION,
        association_config: untranslated('associationConfig'),
        data_protection_config: NEWER_SETTING,
      }),
    ],
    folds: {
      aws_wafv2_web_acl_logging_configuration: {
        parent: 'resource_arn',
        rules: {
          log_destination_configs: 'loggingConfiguration.logDestinationConfigs',
          ...all(['logging_filter', 'redacted_fields'], UNTRANSLATED_LOGGING),
        },
      },
    },
    leavesAlone: { aws_wafv2_web_acl_association: ASSOCIATION },
  },

  cloudformation: {
    sources: [
      cloudFormationSource('AWS::WAFv2::WebACL', {
        ...API_RULES,
        ...all(
          [
            'AnalyticsConfig',
            'ApplicationConfig',
            'DataProtectionConfig',
            'MonetizationConfig',
            'OnSourceDDoSProtectionConfig',
          ],
          NEWER_SETTING,
        ),
      }),
    ],
    folds: {
      'AWS::WAFv2::LoggingConfiguration': {
        parent: 'ResourceArn',
        rules: {
          LogDestinationConfigs: 'loggingConfiguration.logDestinationConfigs',
          ...all(['LoggingFilter', 'RedactedFields'], UNTRANSLATED_LOGGING),
        },
      },
    },
    leavesAlone: { 'AWS::WAFv2::WebACLAssociation': ASSOCIATION },
  },

  live: { ...wafLive('web-acl', 'WebACL', API_RULES) },
});
