import {
  ackArn,
  all,
  byAdoptionFields,
  cannotExpress,
  defineKind,
  erases,
  into,
  noField,
  withheld,
} from '../../mapping/index.js';

const NEWER_SETTING = cannotExpress('some of the newer user pool settings');
const TIER = cannotExpress('the feature plan');
const OF_MFA = noField('It is set through a call of its own, which the controller never makes.');
const UNMANAGED = 'ACK has no Kind for this part of a user pool, and leaves it in place.';

export default defineKind('UserPool', {
  facts: {
    id: { status: 'id' },
    name: { spec: 'name' },
    arn: ackArn({ built: 'arn:{partition}:cognito-idp:{region}:{account}:userpool/{id}', live: 'Arn' }),
    providerName: { built: 'cognito-idp.{region}.{dnsSuffix}/{id}' },
    providerUrl: { built: 'https://{providerName}' },
  },
  identity: byAdoptionFields({ id: 'id' }),
  fields: {
    deletionProtection: erases('turn deletion protection off'),
    lambdaConfig: erases('remove the triggers that are not listed'),
    policies: erases('reset the password policy'),
    accountRecoverySetting: 'rewritten',
    adminCreateUserConfig: 'rewritten',
    aliasAttributes: 'rewritten',
    autoVerifiedAttributes: 'rewritten',
    deviceConfiguration: 'rewritten',
    emailConfiguration: 'rewritten',
    emailVerificationMessage: 'rewritten',
    emailVerificationSubject: 'rewritten',
    mfaConfiguration: 'rewritten',
    name: 'rewritten',
    smsAuthenticationMessage: 'rewritten',
    smsConfiguration: 'rewritten',
    smsVerificationMessage: 'rewritten',
    userAttributeUpdateSettings: 'rewritten',
    userPoolAddOns: 'rewritten',
    usernameAttributes: 'rewritten',
    usernameConfiguration: 'rewritten',
    verificationMessageTemplate: 'rewritten',
    schema: 'ignored',
    userPoolTags: withheld('The tags are in `tags`.'),
  },
  holds: [
    () =>
      "The controller's own tags make userPoolTags differ, " +
      'and the update that follows resets every setting that the CRD lacks.',
  ],

  terraform: {
    sources: [
      {
        type: 'aws_cognito_user_pool',
        attributes: { id: 'id', name: 'name', arn: 'arn', endpoint: 'providerName' },
        rules: {
          email_configuration: into('emailConfiguration', { from_email_address: 'from' }),
          password_policy: into('policies.passwordPolicy', { password_history_size: NEWER_SETTING }),
          user_pool_add_ons: into('userPoolAddOns', { advanced_security_additional_flows: NEWER_SETTING }),
          sign_in_policy: NEWER_SETTING,
          user_pool_tier: TIER,
          ...all(['email_mfa_configuration', 'software_token_mfa_configuration', 'web_authn_configuration'], OF_MFA),
        },
      },
    ],
    leavesAlone: {
      aws_cognito_identity_provider: UNMANAGED,
      aws_cognito_resource_server: UNMANAGED,
      aws_cognito_user_group: UNMANAGED,
      aws_cognito_user_pool_client: UNMANAGED,
      aws_cognito_user_pool_domain: UNMANAGED,
    },
  },

  cloudformation: {
    sources: [
      {
        type: 'AWS::Cognito::UserPool',
        attributes: {
          Ref: 'id',
          UserPoolId: 'id',
          Arn: 'arn',
          ProviderName: 'providerName',
          ProviderURL: 'providerUrl',
        },
        tags: 'UserPoolTags',
        rules: {
          UserPoolName: 'name',
          Policies: into('policies', {
            PasswordPolicy: into('passwordPolicy', { PasswordHistorySize: NEWER_SETTING }),
            SignInPolicy: NEWER_SETTING,
          }),
          UserPoolAddOns: into('userPoolAddOns', { AdvancedSecurityAdditionalFlows: NEWER_SETTING }),
          UserPoolTier: TIER,
          LambdaConfig: into('lambdaConfig', { InboundFederation: NEWER_SETTING }),
          SmsConfiguration: into('smsConfiguration', { EumsSms: NEWER_SETTING }),
          ...all(['DcrConfiguration', 'IssuerConfiguration', 'KeyConfiguration'], NEWER_SETTING),
          ...all(
            [
              'EmailAuthenticationMessage',
              'EmailAuthenticationSubject',
              'EnabledMfas',
              'WebAuthnFactorConfiguration',
              'WebAuthnRelyingPartyID',
              'WebAuthnUserVerification',
            ],
            OF_MFA,
          ),
        },
      },
    ],
    leavesAlone: {
      'AWS::Cognito::UserPoolClient': UNMANAGED,
      'AWS::Cognito::UserPoolDomain': UNMANAGED,
      'AWS::Cognito::UserPoolGroup': UNMANAGED,
      'AWS::Cognito::UserPoolIdentityProvider': UNMANAGED,
      'AWS::Cognito::UserPoolResourceServer': UNMANAGED,
    },
  },

  live: {
    find: [{ call: 'cognito-idp list-user-pools --max-results 60', each: 'UserPools[].Id', as: 'id' }],
    reads: [
      {
        call: 'cognito-idp describe-user-pool --user-pool-id {id}',
        pick: 'UserPool',
        absent: ['ResourceNotFoundException'],
      },
    ],
    tags: 'UserPoolTags',
  },
});
