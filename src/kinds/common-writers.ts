import type { Input, Link, Neighbour, Writer } from '../mapping/index.js';

/** Tags by which a Kubernetes cluster's own controllers pick what they manage. */
const CLUSTER_TAG =
  /^(kubernetes\.io\/cluster\/|karpenter\.sh\/discovery$|elbv2\.k8s\.aws\/|aws:eks:cluster-name$|eks:eks-cluster-name$)/;

/** Links from IaC types, each with the attributes that may name the resource. */
export function links(attributesByType: Readonly<Record<string, readonly string[]>>, nameIn?: RegExp): Link[] {
  return Object.entries(attributesByType).flatMap(([type, attributes]) =>
    attributes.map((attribute) => ({ type, attribute, nameIn })),
  );
}

/** `who` writes the field of any resource that such a neighbour names, if the neighbour passes the test. */
export function neighbour(
  who: string,
  ways: readonly Link[],
  test: (found: Neighbour) => boolean = () => true,
): Writer {
  return (_, { neighbours }) => {
    const found = ways.flatMap((link) => neighbours(link)).find(test);
    return found && through(who, found);
  };
}

export function through(who: string, { address, isCertain }: Neighbour): string {
  return `${who} (${address}${isCertain ? '' : ', which may be about this resource'})`;
}

/** A scalable target whose dimension starts so. `nameIn` finds the resource's name in the target's resource id. */
export function autoScaling(nameIn: RegExp, dimension: string): Writer {
  const targets = links(
    { aws_appautoscaling_target: ['resource_id'], 'AWS::ApplicationAutoScaling::ScalableTarget': ['ResourceId'] },
    nameIn,
  );
  return neighbour('Auto Scaling', targets, ({ attributes: target }) => {
    const scaled = target.get('scalable_dimension').string() ?? target.get('ScalableDimension').string();
    return scaled?.startsWith(dimension) ?? true;
  });
}

/** `who` writes the field while the spec passes the test. */
export function setting(who: string, test: (spec: Input) => boolean): Writer {
  return (spec) => (test(spec) ? who : undefined);
}

/** For a field that releases commonly change, while the spec passes the test. Only code could rule that out. */
export function anyPipeline(test: (spec: Input) => boolean = () => true): Writer {
  return (spec, { hasCode }) =>
    !hasCode && test(spec) ? 'With no code to say otherwise, a release pipeline' : undefined;
}

export function tagged(who: string, pattern: RegExp): Writer {
  return (_, { tagKeys }) => {
    const key = tagKeys.find((one) => pattern.test(one));
    return key && `${who} (by the tag ${key})`;
  };
}

export const A_CLUSTER = tagged('A Kubernetes cluster', CLUSTER_TAG);

export const FIREWALL_MANAGER = tagged('Firewall Manager', /^FMManaged$/);

/** A function that is told of a list of addresses is there to keep it up to date. */
export const UPDATING_FUNCTION = neighbour(
  'A function',
  links({ aws_lambda_function: ['environment.variables'], 'AWS::Lambda::Function': ['Environment.Variables'] }),
  ({ isCertain }) => isCertain,
);
