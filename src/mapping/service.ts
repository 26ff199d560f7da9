import { findCrd } from '../catalog/catalog.js';
import type { CrdFacts } from '../catalog/schema.js';
import { InternalError } from '../model/internal-error.js';
import type { JsonObject } from '../model/json.js';
import type { Kind, NamedKind, Tier } from './kind.js';

/** How the service's AWS CLI calls become the IAM actions of discovery's policy, where that is irregular. */
interface IamActions {
  /** The word after `aws`, if not the service's name: `s3api`. */
  readonly cli?: string;
  /** What comes before the colon in an action, if not that word: `s3`. */
  readonly prefix?: string;
  /**
   * The operations that need something other than the action of their own name. `*` stands for all of them. Another
   * service's action has its own prefix.
   * @example { 'list-buckets': ['ListAllMyBuckets'] }
   */
  readonly actions?: Readonly<Record<string, readonly string[]>>;
  /** The operations that decrypt with the caller's rights, if the resource has a customer's KMS key. */
  readonly decrypting?: readonly string[];
}

interface ServiceDefinition {
  readonly kinds: readonly NamedKind[];
  /** Where its objects come among those that do not depend on each other. */
  readonly tier: Tier;
  readonly iam?: IamActions;
  /** Whether an object may be part of the cluster that ACK itself runs on. The report warns of these. */
  readonly isPartOfCluster?: (kind: string, spec: JsonObject) => boolean;
  /** A cluster stands on this service, so the warning extends to those of its objects that such a part depends on. */
  readonly underliesClusters?: boolean;
}

export interface Service extends ServiceDefinition {
  readonly name: string;
  readonly kinds: readonly Kind[];
}

/** `name` is the controller's, as in `sqs.services.k8s.aws`. */
export function defineService(name: string, definition: ServiceDefinition): Service {
  return { ...definition, name, kinds: definition.kinds.map((kind) => kindOf(name, definition.tier, kind)) };
}

function kindOf(service: string, tier: Tier, kind: NamedKind): Kind {
  const id = `${service}/${kind.name}`;
  let crd: CrdFacts | undefined;
  return {
    ...kind,
    id,
    service,
    tier,
    // A run reads the CRDs of the services that it meets, and no others.
    get crd(): CrdFacts {
      crd ??= findCrd(service, kind.name);
      if (!crd) throw new InternalError(`There is no CRD for ${id}.`);
      return crd;
    },
  };
}
