import { DIALECTS } from '../../mapping/dialects.js';
import type { Embedding, Fold, Kind, Source } from '../../mapping/kind.js';
import type { Resource } from '../../model/estate.js';

export interface Pairing {
  readonly kind: Kind;
  readonly source: Source;
}

/** What the Kinds say about one IaC type. */
export interface TypeUse {
  pairing?: Pairing;
  readonly folds: { readonly kind: Kind; readonly fold: Fold }[];
  readonly embeddings: { readonly source: Source; readonly embedding: Embedding }[];
  leftAlone?: { readonly kind: Kind; readonly note: string };
}

const UNUSED: TypeUse = { folds: [], embeddings: [] };

/** The Kinds, indexed by IaC type. The two dialects spell types so differently that one index serves both. */
export class Registry {
  readonly #uses = new Map<string, TypeUse>();

  constructor(kinds: readonly Kind[]) {
    for (const kind of kinds) {
      for (const { sources, folds = {}, leavesAlone = {} } of DIALECTS.map((dialect) => kind[dialect])) {
        for (const source of sources) {
          this.#use(source.type).pairing = { kind, source };
          for (const embedding of source.embeddedIn ?? []) {
            this.#use(embedding.type).embeddings.push({ source, embedding });
          }
        }
        for (const [type, fold] of Object.entries(folds)) this.#use(type).folds.push({ kind, fold });
        for (const [type, note] of Object.entries(leavesAlone)) this.#use(type).leftAlone = { kind, note };
      }
    }
  }

  useOf({ type, skip }: Pick<Resource, 'type' | 'skip'>): TypeUse {
    return (skip ? undefined : this.#uses.get(type)) ?? UNUSED;
  }

  #use(type: string): TypeUse {
    const use = this.#uses.get(type) ?? { folds: [], embeddings: [] };
    this.#uses.set(type, use);
    return use;
  }
}
