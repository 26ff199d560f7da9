import { EvaluationError } from '../../../eval/call.js';
import { type AwsCall, replyTo } from '../../../model/aws-call.js';
import type { Diagnostic } from '../../../model/diagnostic.js';
import type { Json } from '../../../model/json.js';
import type { Span } from '../../../model/span.js';
import { printableText, type Reason, unknownValue, type Value } from '../../../model/value.js';
import { functionOf, type Syntax } from '../source/syntax.js';
import { INTRINSICS } from './intrinsics.js';
import type { Reader, Scope } from './scope.js';

/** Evaluates the expressions of one stack. `AWS::NoValue` is null until the list or map around it drops it. */
export class Evaluator implements Reader {
  readonly dependencies = new Map<string, Span>();

  constructor(
    readonly scope: Scope,
    readonly isHypothetical = false,
  ) {}

  aside(): Evaluator {
    return this.isHypothetical ? this : new Evaluator(this.scope, true);
  }

  evaluate(node: Syntax): Value {
    if (node.is === 'list') {
      return { ...node, items: node.items.map((item) => this.evaluate(item)).filter((item) => item.is !== 'null') };
    }
    if (node.is !== 'map') return node;

    const at = node.at ?? this.scope.template.at;
    const intrinsic = functionOf(node);
    if (intrinsic) return this.guarded(at, () => this.#apply(intrinsic.name, intrinsic.argument, at));

    const entries = new Map<string, Value>();
    for (const [key, child] of node.entries) {
      if (key === 'Fn::Transform' || key.startsWith('Fn::ForEach::')) return { ...this.#unexpanded(key, at), at };
      const value = this.evaluate(child);
      if (value.is !== 'null') entries.set(key, value);
    }
    return { ...node, entries };
  }

  guarded(at: Span, compute: () => Value): Value {
    try {
      return { ...compute(), at };
    } catch (error) {
      if (!(error instanceof EvaluationError)) throw error;
      const remedy = 'Check that this is the template that is deployed, and that its parameters are right.';
      const message = `CloudFormation would refuse this expression: ${error.message}.`;
      this.warn({ code: 'invalid-expression', message, remedy, at });
      return { ...unknownValue({ cause: 'error', message: error.message, remedy, at }), at };
    }
  }

  warn(diagnostic: Omit<Diagnostic, 'severity'>): void {
    if (!this.isHypothetical) this.scope.run.findings.report({ severity: 'warning', ...diagnostic });
  }

  assume(message: string, at: Span): void {
    if (!this.isHypothetical) this.scope.run.findings.assume({ message, at });
  }

  lookUp(call: AwsCall): Json | undefined {
    const { discovery, findings } = this.scope.run;
    const lookup = { ...call, account: printableText(this.scope.environment.account) };
    const reply = replyTo(discovery, lookup);
    if (!this.isHypothetical) findings.request(lookup);
    return reply?.is === 'answer' ? reply.body : undefined;
  }

  #apply(name: string, argument: Syntax, at: Span): Value {
    const intrinsic = INTRINSICS.get(name);
    return intrinsic ? intrinsic(this, argument, at) : this.#unexpanded(name, at);
  }

  #unexpanded(name: string, at: Span): Value {
    const why: Reason = {
      cause: 'unsupported',
      message: `${name} is not expanded`,
      remedy: this.scope.processedTemplateRemedy,
      at,
    };
    this.warn({
      code: 'unexpanded-macro',
      message: `${why.message}, so its value is unknown.`,
      remedy: why.remedy,
      at,
    });
    return unknownValue(why);
  }
}
