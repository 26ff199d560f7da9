import { cannotExpress, type Input, into, noField, type Rules, unless } from '../../mapping/index.js';

const CLIENT_SECRET = noField('A client secret is never written to a manifest.');
const JWT_VALIDATION = cannotExpress('an action that validates tokens');

export const TERRAFORM_ACTION: Rules = {
  order: unless(0, 'order'),
  authenticate_cognito: 'authenticateCognitoConfig',
  authenticate_oidc: into('authenticateOIDCConfig', { client_secret: CLIENT_SECRET }),
  fixed_response: 'fixedResponseConfig',
  redirect: 'redirectConfig',
  forward: into('forwardConfig', {
    target_group: into('targetGroups', { arn: 'targetGroupARN' }),
    stickiness: into('targetGroupStickinessConfig', { duration: unless(0, 'durationSeconds') }),
  }),
  jwt_validation: JWT_VALIDATION,
};

/** CloudFormation spells an action as the API does. */
export const API_ACTION: Rules = {
  AuthenticateOidcConfig: into('authenticateOIDCConfig', { ClientSecret: CLIENT_SECRET }),
  JwtValidationConfig: JWT_VALIDATION,
};

export function whyActionsAreHeld(actions: Input): string | undefined {
  if (actions.value?.is !== 'list') return undefined;
  return actions.items().some((action) => action.has('authenticateOIDCConfig'))
    ? 'An update would resend its OIDC action without the client secret, which no manifest may hold.'
    : undefined;
}
