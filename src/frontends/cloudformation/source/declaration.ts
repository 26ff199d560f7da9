import type { Span } from '../../../model/span.js';
import type { Unretainable } from '../../../model/stack-outline.js';
import type { Syntax } from './syntax.js';

export const NESTED_STACK = 'AWS::CloudFormation::Stack';

/** One entry of a Resources section, after loops and SAM are expanded. */
export interface Declaration {
  readonly logicalId: string;
  readonly type: string;
  readonly at: Span;
  /** `Properties`, `Condition`, `DependsOn` and the rest. */
  readonly body: Syntax;
  readonly declaredType?: string;
  readonly generatedBy?: string;
}

/** Something that only CloudFormation, or a tool run before it, can expand. */
export interface Gap {
  /** A noun phrase: `the macro Count`. */
  readonly what: string;
  readonly at: Span;
  /**
   * - `template`: it may rewrite any resource.
   * - `resources`: it may add resources, such as a policy on a declared role.
   * - `own`: it adds only resources that nothing else in the template depends on for its settings.
   */
  readonly reach: 'template' | 'resources' | 'own';
}

export interface Expansion {
  readonly declarations: ReadonlyMap<string, Declaration>;
  readonly gaps: readonly Gap[];
  /** Conditions that the transform adds. */
  readonly conditions?: ReadonlyMap<string, Syntax>;
  /** The logical ids behind SAM's names for generated resources, such as `Worker.Alias`. */
  readonly nicknames?: ReadonlyMap<string, string>;
  readonly unretainable?: readonly Unretainable[];
}
