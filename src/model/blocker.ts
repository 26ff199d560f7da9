/** In the order to deal with them, which settles a tie: each can reveal those after it. */
export const BLOCKER_KINDS = [
  'error',
  'module',
  'template',
  'workspace',
  'variable',
  'outputs',
  'state',
  'region',
  'discovery',
  'environment',
  'namespace',
] as const;

export type BlockerKind = (typeof BLOCKER_KINDS)[number];

/** A root cause that the user can remove. It never holds a secret or an absolute path. */
export interface Blocker {
  readonly kind: BlockerKind;
  /** A clause: `var.env has no value`. */
  readonly cause: string;
  /** Whole sentences. */
  readonly remedy: string;
}

/** Code that was not read, so that nobody can count its resources. */
export interface UnreadPart extends Blocker {
  /** Both are its file, if it belongs to no deployment. */
  readonly deployment: string;
  readonly root: string;
  /** The module call, if it is one. */
  readonly address?: string;
}

export const DISCOVERY: Blocker = {
  kind: 'discovery',
  cause: 'only AWS can tell what is deployed',
  remedy: 'Run discover.sh, then generate with --discovered.',
};

export function asClause(sentence: string): string {
  return sentence.replace(/\.$/, '');
}
