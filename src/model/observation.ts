import type { Json, JsonObject } from './json.js';

/** One place where a controller found a spec and AWS apart. Both values may be secret. */
export interface Difference {
  /** Go's names for the fields below the spec: `['InlinePolicies']`. */
  readonly path: readonly string[];
  readonly desired: Json;
  readonly live: Json;
}

/** A controller's own comparison of a read-only object with AWS. */
export interface Observation {
  readonly service: string;
  readonly kind: string;
  readonly spec: JsonObject;
  readonly status: JsonObject;
  /** Every one that it found. */
  readonly differences: readonly Difference[];
  /** The spec paths that it was told not to compare. */
  readonly ignoredPaths: readonly string[];
}

/** Where the runbook saves a cluster's objects, its Deployments and its controllers' logs. */
export const CLUSTER_FILES = {
  folder: 'ack-cluster',
  objects: 'objects.json',
  deployments: 'deployments.json',
  log: 'controllers.log',
} as const;

/** The name of an object that is never found in AWS. The errors about it show when a log's delivery was working. */
export const LOG_PROBE = 'ack-adopt-probe';

/** How long we allow EKS Capabilities for delivering a line to CloudWatch. */
export const DELIVERY_MINUTES = 5;

/** How long before the files were saved a reading may have been made, unless the user says otherwise. */
export const MAX_AGE_MINUTES = 15;
