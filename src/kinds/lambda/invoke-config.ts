import { type Input, type Read, type RuleResult, type Rules, together } from '../../mapping/index.js';
import { qualifierOf } from './function-name.js';

/** How each dialect spells the settings for asynchronous calls, which a function and each of its aliases may have. */
export interface InvokeConfigSpelling {
  readonly name: string;
  readonly qualifier: string;
  readonly maximumAge: string;
  readonly retries: string;
  readonly onFailure: string;
  readonly onSuccess: string;
  readonly defaultRetries?: number;
}

export const IN_TERRAFORM: InvokeConfigSpelling = {
  name: 'function_name',
  qualifier: 'qualifier',
  maximumAge: 'maximum_event_age_in_seconds',
  retries: 'maximum_retry_attempts',
  onFailure: 'destination_config.on_failure.destination',
  onSuccess: 'destination_config.on_success.destination',
  defaultRetries: 2,
};

export const IN_API: InvokeConfigSpelling = {
  name: 'FunctionName',
  qualifier: 'Qualifier',
  maximumAge: 'MaximumEventAgeInSeconds',
  retries: 'MaximumRetryAttempts',
  onFailure: 'DestinationConfig.OnFailure.Destination',
  onSuccess: 'DestinationConfig.OnSuccess.Destination',
};

export function readInvokeConfig(target: string): Read {
  return {
    as: 'InvokeConfig',
    call: `lambda get-function-event-invoke-config ${target}`,
    absent: ['ResourceNotFoundException', 'EventInvokeConfigNotFoundException'],
  };
}

/** The controller reads a function's config without the destinations that are not set. */
export function invokeConfig(config: Input, spelling: InvokeConfigSpelling): RuleResult {
  const maximumAge = config.get(spelling.maximumAge);
  const retries = config.get(spelling.retries);
  return {
    // State says 0 for an age that was never set.
    maximumEventAgeInSeconds: maximumAge.number() === 0 ? undefined : maximumAge,
    maximumRetryAttempts: retries.isSet() ? retries : spelling.defaultRetries,
    destinationConfig: {
      onFailure: { destination: config.get(spelling.onFailure) },
      onSuccess: { destination: config.get(spelling.onSuccess) },
    },
  };
}

/** Whether a child is for the function itself, rather than for one of its aliases or versions. */
export function isUnqualified(child: Input, { name, qualifier }: InvokeConfigSpelling): boolean {
  const { value } = child.get(qualifier);
  // A function's `version` is `$LATEST` until it is published.
  if (value?.is === 'unknown' && value.refersTo && value.refersTo.attribute !== 'version') return false;
  const stated = qualifierOf(child.get(name), child.get(qualifier));
  return stated === undefined || stated === '$LATEST';
}

export function invokeConfigRules(spelling: InvokeConfigSpelling, map: (child: Input) => RuleResult): Rules {
  const { name, qualifier, maximumAge, retries, onFailure, onSuccess } = spelling;
  const attributes = [name, qualifier, maximumAge, retries, onFailure, onSuccess];
  return { [attributes.join(' + ')]: together('functionEventInvokeConfig', map) };
}
