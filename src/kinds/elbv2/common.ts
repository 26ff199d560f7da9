import { convert, type Read, type Rules, type Source, type Step, untilDiscovered } from '../../mapping/index.js';

export const UNTIL_DISCOVERED = untilDiscovered('The controller compares it with what ELB filled in.');

/** A load balancer's or a target group's ARN ends in its name and an id. */
export const NAME_IN_ARN = /[^/]+(?=\/[^/]+$)/;

export const EACH_LOAD_BALANCER: Step = {
  call: 'elbv2 describe-load-balancers',
  each: 'LoadBalancers[].LoadBalancerArn',
  as: 'loadBalancerArn',
};

export function eachListener(as: string): Step {
  return {
    call: 'elbv2 describe-listeners --load-balancer-arn {loadBalancerArn}',
    each: 'Listeners[].ListenerArn',
    as,
  };
}

export const READ_TAGS: Read = {
  as: 'Tags',
  call: 'elbv2 describe-tags --resource-arns {arn}',
  pick: 'TagDescriptions[0].Tags',
};

/** The provider has each type under two names, `aws_lb…` and `aws_alb…`. */
export function withAlbAlias(source: Source): Source[] {
  return [source, { ...source, type: source.type.replace('aws_lb', 'aws_alb') }];
}

/** Terraform has an argument for each of ELB's key and value attributes. */
export function attributeRules(keys: Readonly<Record<string, string>>): Rules {
  return Object.fromEntries(
    Object.entries(keys).map(([argument, key]) => [
      argument,
      convert('attributes', (value) => (value.value?.is === 'unknown' || value.isSet() ? { key, value } : undefined)),
    ]),
  );
}
