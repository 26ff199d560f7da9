import { groupBy } from '../../model/collections.js';
import { CLAIM_NAME, CLAIM_NAMESPACE, COMPOSITE, type KubeObject, labelOf, typeOf } from './objects.js';

/** The objects of one export, indexed for pairing with the code's. */
export class Cluster {
  readonly #byName: ReadonlyMap<string, readonly KubeObject[]>;
  readonly #byComposite: ReadonlyMap<string | undefined, readonly KubeObject[]>;
  readonly #byClaim: ReadonlyMap<string, readonly KubeObject[]>;

  constructor(readonly objects: readonly KubeObject[]) {
    this.#byName = groupBy(objects, (object) => `${typeOf(object)}/${object.name}`);
    this.#byComposite = groupBy(objects, (object) => labelOf(object, COMPOSITE));
    this.#byClaim = groupBy(objects, (object) => labelOf(object, CLAIM_NAME) ?? '');
  }

  /** A manifest may leave its namespace to whoever applies it. */
  twinOf(object: Pick<KubeObject, 'group' | 'kind' | 'name' | 'namespace'>): KubeObject | undefined {
    const namesakes = object.name === undefined ? [] : (this.#byName.get(`${typeOf(object)}/${object.name}`) ?? []);
    const [only, another] = namesakes.filter(({ namespace }) => mayBeSame(object.namespace, namespace));
    return another ? undefined : only;
  }

  /** All that the outermost composite of this name holds, at any depth. */
  within(composite: string): readonly KubeObject[] {
    return this.#byComposite.get(composite) ?? [];
  }

  /** All that the claims of this name hold, whatever their kind. */
  claimedBy({ name, namespace }: KubeObject): KubeObject[] {
    const named = name === undefined ? [] : (this.#byClaim.get(name) ?? []);
    return named.filter((object) => mayBeSame(namespace, labelOf(object, CLAIM_NAMESPACE)));
  }
}

function mayBeSame(declared: string | undefined, deployed: string | undefined): boolean {
  return declared === undefined || deployed === undefined || declared === deployed;
}
