import type { AwsCall, Discovery } from '../../../model/aws-call.js';
import type { Diagnostic } from '../../../model/diagnostic.js';
import type { Environment } from '../../../model/estate.js';
import type { Json } from '../../../model/json.js';
import type { Span } from '../../../model/span.js';
import type { Value } from '../../../model/value.js';
import type { Findings } from '../findings.js';
import type { Syntax } from '../source/syntax.js';
import type { Template } from '../source/template.js';

/** What all the stacks of one run share. */
export interface Run {
  readonly discovery: Discovery;
  readonly findings: Findings;
}

/** The stack that an expression stands in. Each method throws an `EvaluationError` for a name that it lacks. */
export interface Scope {
  readonly run: Run;
  readonly template: Template;
  readonly environment: Environment;
  readonly processedTemplateRemedy: string;
  /** A parameter, pseudo parameter or resource. */
  ref(name: string, reader: Reader, at: Span): Value;
  attribute(logicalId: string, attribute: string, reader: Reader, at: Span): Value;
  condition(name: string): Value;
  imported(name: string, reader: Reader): Value;
}

/** Evaluates expressions in a scope, and hears what their values rest on. */
export interface Reader {
  readonly scope: Scope;
  /** It works on what CloudFormation would never evaluate, so it reports nothing. */
  readonly isHypothetical: boolean;
  /** The logical ids that the expressions named, each with the first place that did. */
  readonly dependencies: Map<string, Span>;
  evaluate(node: Syntax): Value;
  /** A hypothetical reader, for a branch that is not taken. */
  aside(): Reader;
  /** An expression that CloudFormation would refuse is reported and becomes unknown; the rest goes on. */
  guarded(at: Span, compute: () => Value): Value;
  warn(diagnostic: Omit<Diagnostic, 'severity'>): void;
  assume(message: string, at: Span): void;
  /** The saved answer to a call. The call is listed, so that discovery makes it. */
  lookUp(call: AwsCall): Json | undefined;
}
