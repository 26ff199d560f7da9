import type { Input } from './input.js';

/** How resources of one type name the resource that they write to. */
export interface Link {
  readonly type: string;
  /**
   * The attribute that names it, by reference or by its name, id or ARN. The path goes through lists.
   * Without one, every resource of the type in the same deployment counts.
   */
  readonly attribute?: string;
  /** Matches the name, where the attribute holds more: `/(?<=^table\/)[^/]+/`. */
  readonly nameIn?: RegExp;
}

export interface Neighbour {
  readonly address: string;
  /** False if it only may name the resource. */
  readonly isCertain: boolean;
  /** In the source or, failing that, in state. */
  readonly attributes: Input;
}

export interface WriterContext {
  /** The resource's IaC type. */
  readonly type: string;
  /** Whether code describes it, which would say what it lets others change. */
  readonly hasCode: boolean;
  /** Its attributes in AWS, if it was discovered. */
  readonly live: Input | undefined;
  /** Its attributes in the source or, failing that, in state. */
  readonly attributes: Input;
  /** The keys of its tags, in the source or in any evidence. */
  readonly tagKeys: readonly string[];
  /** The IaC types of the resources that are folded into it. */
  readonly childTypes: readonly string[];
  /**
   * The resources that name this one, or else the one that `other` refers to. Those of its deployment whose
   * attribute is unknown are among them.
   */
  neighbours(link: Link, other?: Input): readonly Neighbour[];
}

/**
 * Finds someone else who writes a field, from a setting or a neighbour. It names them, in words that can precede
 * "changes", or gives undefined. Reading an unknown counts as finding one.
 */
export type Writer = (spec: Input, context: WriterContext) => string | undefined;
