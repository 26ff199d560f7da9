/** With no value, the key alone counts. */
export interface TagFilter {
  readonly key: string;
  /** Any one of them will do. */
  readonly values: readonly string[];
}

/** Which of the resources in AWS a deployment with no code stands for. A resource must pass every tag filter. */
export type Selector =
  | { readonly by: 'tag'; readonly tags: readonly TagFilter[] }
  | { readonly by: 'arn'; readonly arns: readonly string[] }
  | { readonly by: 'stack'; readonly stack: string };

/** A deployment that is read from AWS, through discovery. */
export interface Selection {
  readonly id: string;
  readonly selector: Selector;
  /** Services, Kinds or IaC types, as the user spelt them. Empty for all. */
  readonly types: readonly string[];
  readonly region: string | undefined;
  readonly account: string | undefined;
}

const ARN = /^arn:[a-z-]+:([a-z\d-]+):([a-z\d-]*):(\d{12}|aws|):(\S(?:.*\S)?)$/;

export interface Arn {
  readonly service: string;
  readonly region: string | undefined;
  readonly account: string | undefined;
  readonly resource: string;
}

export function parseArn(text: string): Arn | undefined {
  const [, service, region, account, resource] = ARN.exec(text) ?? [];
  if (!service || !resource) return undefined;
  return { service, region: region || undefined, account: account?.length === 12 ? account : undefined, resource };
}
