import { unmappedKindOf } from '../../catalog/unmapped-kinds.js';
import { isAwsType } from '../../mapping/dialects.js';
import type { Resource, Skip } from '../../model/estate.js';
import type { EarlierObject } from '../earlier.js';
import type { TypeUse } from '../identify/registry.js';

const MOST_KINDS_NAMED = 3;
const ROADMAP = "ACK's roadmap is at https://github.com/aws-controllers-k8s/community/issues.";

export const OUT_OF_SCOPE: Skip = {
  reason: 'Out of scope.',
  alternative: 'Generate again with a scope that includes it.',
};

/** For an entry of a plan or of the record. */
export function isOutOfScope({ reasons }: { readonly reasons: readonly string[] }): boolean {
  return reasons[0] === OUT_OF_SCOPE.reason;
}

export const UNREAD: Skip = {
  reason: 'Some input of its deployment could not be read, so nothing is added to what earlier runs wrote.',
  alternative: 'Mend the errors, and generate again.',
};

/** Why a resource that has no Kind and no parent stays where it is. */
export function skipFor(resource: Resource, use: TypeUse, undecidedParent: string | undefined): Skip {
  if (resource.skip) return resource.skip;
  const names = [...new Set(use.folds.map(({ kind }) => kind.name))];
  // A tag may belong to any of a service's Kinds.
  const kinds = names.length > MOST_KINDS_NAMED ? 'resource' : names.join(' or ');
  if (undecidedParent) {
    return {
      reason: `It belongs in the spec of a ${kinds}, but which is unknown, because ${undecidedParent}.`,
      alternative: 'Give the missing value. Until then, only discovery makes the possible parents ready.',
    };
  }
  if (use.leftAlone) return { reason: use.leftAlone.note, alternative: 'Keep it in the IaC, or release it unmanaged.' };
  if (kinds) {
    return {
      reason: `It belongs in the spec of a ${kinds} that is not adopted here.`,
      alternative: 'Keep it in the IaC, or scan a folder that holds its parent too.',
    };
  }
  if (!isAwsType(resource.type)) {
    return { reason: 'Not an AWS resource.', alternative: 'Keep it in the IaC.' };
  }
  return withoutMapping(resource);
}

function withoutMapping({ type, declaredType = type }: Resource): Skip {
  const { service, kind } = unmappedKindOf(type) ?? {};
  if (service === undefined) {
    return {
      reason: `No GA controller has a Kind for ${declaredType}.`,
      alternative: `Keep it in the IaC. ${ROADMAP}`,
    };
  }
  return {
    reason: kind
      ? `ACK's ${service} controller has the Kind ${kind} for it, which ack-adopt does not map yet.`
      : `ACK has a ${service} controller, none of whose Kinds ack-adopt maps yet.`,
    alternative: 'Keep it in the IaC, or write its manifest by hand, read-only at first.',
  };
}

export function duplicateOf(first: Resource, second: Resource, kind: string): Skip {
  const where = first.deployment === second.deployment ? '' : ` of ${first.deployment}`;
  return {
    reason: `It names the same ${kind} as ${first.address}${where} (${first.at.file}:${first.at.line}), and two objects may not claim one resource.`,
    alternative: 'If they are in different accounts or regions, give each deployment its own in ack-adopt.yaml.',
  };
}

export function alreadyAdopted({ name, whereabouts }: EarlierObject): Skip {
  return {
    reason: `An earlier run wrote ${name} for the same resource, from ${whereabouts.address}, and two objects may not claim one.`,
    alternative:
      'If they are in different accounts or regions, say so. Otherwise `ack-adopt forget` the earlier one first.',
  };
}

export function lacksCrd(kind: string): Skip {
  return { reason: `The cluster has no CRD for ${kind}.`, alternative: 'Install or upgrade that controller.' };
}
