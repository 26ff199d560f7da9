import { RUN_DISCOVERY } from '../../model/aws-call.js';
import type { EvaluatedDeployment, Resource } from '../../model/estate.js';
import type { JsonObject } from '../../model/json.js';
import type { Reason, Value } from '../../model/value.js';
import type { EarlierObject } from '../earlier.js';
import type { Child } from '../identify/folds.js';
import type { Subject } from '../identify/subject.js';
import type { Finding } from '../plan.js';
import type { Gap } from '../spec/printable.js';
import type { Settled } from '../spec/settle.js';
import type { OtherWriters } from '../writers/other-writers.js';
import type { CheckResults } from './checks.js';

/** Everything that bears on one object's verdict. */
export interface Case {
  readonly subject: Subject;
  readonly children: readonly Child[];
  readonly deployment: EvaluatedDeployment | undefined;
  /** The key facts, and the region. */
  readonly key: ReadonlyMap<string, Value>;
  readonly region: Value;
  /** How an identifier that was given by hand departs from the source or the state. */
  readonly contradiction: string | undefined;
  readonly settled: Settled;
  readonly spec: JsonObject;
  readonly gaps: readonly Gap[];
  readonly checks: CheckResults;
  /** Spec paths that the cluster's CRD has, and the Kind does not know. */
  readonly newFields: readonly string[];
  readonly writers: OtherWriters;
  /** Where AWS, or a resource that is skipped, may have gone its own way. */
  readonly doubts: readonly Finding[];
  /** By field: why resources elsewhere in the estate may also write to it. */
  readonly contested: ReadonlyMap<string, string>;
  /** Some deployment or file of the estate, perhaps another's, could not be read in full. */
  readonly hasBlindSpot: boolean;
  /** The other resources that name the same thing in AWS. */
  readonly duplicates: readonly Resource[];
  readonly earlier: EarlierObject | undefined;
}

export function observe(message: string, remedy?: string, fields: readonly string[] = []): Finding {
  return { verdict: 'observe', fields, message, remedy };
}

export function needsDiscovery(message: string, remedy: string, fields: readonly string[] = []): Finding {
  return { verdict: 'needs-discovery', fields, message, remedy };
}

/** A finding about an unknown, whose reason has the remedy. */
export function unsettled(
  verdict: Finding['verdict'],
  message: string,
  why: Reason,
  fields: readonly string[] = [],
): Finding {
  return { verdict, fields, message, remedy: why.remedy ?? RUN_DISCOVERY, why };
}
