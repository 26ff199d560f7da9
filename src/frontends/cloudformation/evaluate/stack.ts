import { EvaluationError } from '../../../eval/call.js';
import { asInput } from '../../../eval/operators.js';
import { RUN_DISCOVERY } from '../../../model/aws-call.js';
import { contentsOf } from '../../../model/contents.js';
import { type Environment, idOf, type UnitInput } from '../../../model/estate.js';
import type { Span } from '../../../model/span.js';
import { boolValue, NULL, printableText, referenceValue, unknownValue, type Value } from '../../../model/value.js';
import type { DeployedStack } from '../deployment/deployed-stack.js';
import { expandSam } from '../sam/transform.js';
import { type Declaration, type Expansion, NESTED_STACK } from '../source/declaration.js';
import { entriesOf, field, type Syntax } from '../source/syntax.js';
import { sectionOf, type Template } from '../source/template.js';
import { processedFileOf } from '../source/twins.js';
import { schemaOf } from '../source/type-schema.js';
import { Evaluator } from './evaluator.js';
import { expandResources } from './expansion.js';
import type { Export } from './exports.js';
import { evaluateCondition } from './intrinsics.js';
import { allOf, isFalse, truthOf } from './logic.js';
import { expandLoops } from './loops.js';
import { Memo } from './memo.js';
import { type Nested, nestedPlacement, type Placement, type StackRun } from './nesting.js';
import { Parameter, reconcile } from './parameters.js';
import { pseudoParameter } from './pseudo-parameters.js';
import type { Reader, Scope } from './scope.js';
import { asText } from './text.js';

const OUTPUT_PREFIX = 'Outputs.';

/** One stack, top-level or nested. Everything in it is evaluated when first asked for. */
export class Stack implements Scope {
  /** The outputs that another stack has read. */
  readonly outputsRead = new Map<string, Value>();
  readonly #sections = new Memo('section', (name) => this.#expandSection(name));
  readonly #expansion = new Memo('section', (name) => this.#expand(name));
  readonly #nested = new Memo('nested stack', (logicalId) => this.#nest(logicalId));
  readonly #conditions = new Memo('condition', (name) => this.#evaluateCondition(name));
  readonly #outputs = new Memo('output', (name) => this.#evaluateOutput(name));
  readonly #given = new Memo('parameter', (name) => this.placement.given(name));
  readonly #parameters = new Memo('parameter', (name) => this.#evaluateParameter(name, new Evaluator(this)));

  constructor(
    readonly run: StackRun,
    readonly template: Template,
    readonly placement: Placement,
  ) {}

  get environment(): Environment {
    return this.placement.environment;
  }

  get deployed(): DeployedStack | undefined {
    return this.placement.deployed;
  }

  get expansion(): Expansion {
    return this.#expansion.get('Resources');
  }

  /** Undefined for a top-level stack. */
  get unitId(): string | undefined {
    const { deployment, nesting } = this.placement;
    return nesting.length > 0 ? idOf(deployment.id, nesting.join('/')) : undefined;
  }

  get processedTemplateRemedy(): string {
    const stack = this.placement.name ?? 'STACK';
    const command = `aws cloudformation get-template --stack-name ${stack} --template-stage Processed`;
    return `Save the output of \`${command}\` as ${processedFileOf(this.template.file)}, which is then read instead.`;
  }

  addressOf(logicalId: string): string {
    return [...this.placement.nesting, logicalId].join('/');
  }

  idOf(logicalId: string): string {
    return idOf(this.placement.deployment.id, this.addressOf(logicalId));
  }

  /** The stack that a declaration deploys, or why its template was not found; undefined for other resources. */
  nested(logicalId: string): Nested<Stack> | undefined {
    return this.#nested.get(logicalId);
  }

  /** The stacks directly inside this one, whatever their conditions. */
  children(): Stack[] {
    return [...this.expansion.declarations.keys()].flatMap((logicalId) => this.nested(logicalId)?.stack ?? []);
  }

  ref(name: string, reader: Reader, at: Span): Value {
    if (sectionOf(this.template, 'Parameters').has(name)) {
      return reader.isHypothetical ? this.#evaluateParameter(name, reader) : this.#parameters.get(name);
    }
    return pseudoParameter(name, this.placement) ?? this.attribute(name, 'Ref', reader, at);
  }

  attribute(logicalId: string, attribute: string, reader: Reader, at: Span): Value {
    const label = attribute === 'Ref' ? logicalId : `${logicalId}.${attribute}`;
    const { declarations, gaps, nicknames } = this.expansion;
    const [nickname = '', rest = 'Ref'] = label.split(/(?<=^[^.]+\.[^.]+)\./);
    const generated = nicknames?.get(nickname);
    if (generated) return this.attribute(generated, rest, reader, at);
    const renamed = nicknames?.get(logicalId);
    if (renamed) return this.attribute(renamed, attribute, reader, at);

    const declaration = declarations.get(logicalId);
    if (!declaration && !this.deployed?.resources?.has(logicalId)) {
      if (gaps.length === 0) throw new EvaluationError(`the template has no parameter or resource ${logicalId}`);
      const message = `${label} may come from a macro that is not expanded`;
      return unknownValue({ cause: 'unsupported', message, remedy: this.processedTemplateRemedy, at });
    }
    if (!reader.dependencies.has(logicalId)) reader.dependencies.set(logicalId, at);
    const nested = attribute.startsWith(OUTPUT_PREFIX) ? this.nested(logicalId) : undefined;
    if (nested) return outputOf(nested, attribute.slice(OUTPUT_PREFIX.length));
    if (declaration && attribute !== 'Ref' && !hasAttribute(declaration, attribute)) {
      const message = `CloudFormation knows no attribute ${attribute} of ${declaration.type}.`;
      reader.warn({ code: 'unknown-attribute', message, remedy: 'Check that this template is the deployed one.', at });
    }
    return referenceValue({ resource: this.idOf(logicalId), attribute }, this.addressOf(label));
  }

  condition(name: string): Value {
    return this.#conditions.get(name);
  }

  imported(name: string, reader: Reader): Value {
    return this.run.exports.import(name, reader);
  }

  /** Whether the `Condition` of a resource or output holds, and those of the stacks around it. */
  conditionOf(body: Syntax): Value {
    const outer = this.placement.exists();
    if (!field(body, 'Condition')) return outer;
    const reader = new Evaluator(this);
    const own = reader.guarded(body.at ?? this.template.at, () => evaluateCondition(reader, body));
    return outer.is === 'bool' && outer.value && !outer.from ? own : allOf([outer, own]);
  }

  output(name: string): Value {
    const value = this.#outputs.get(name);
    this.outputsRead.set(name, value);
    return value;
  }

  inputs(): Map<string, UnitInput> {
    const reader = new Evaluator(this).aside();
    return new Map(
      Array.from(sectionOf(this.template, 'Parameters').keys(), (name) => {
        const value = reader.guarded(this.template.at, () => this.ref(name, reader, this.template.at));
        return [name, this.#parameter(name).describe(value)];
      }),
    );
  }

  takesDefault(parameter: string): boolean {
    const isSet =
      this.#given.get(parameter) !== undefined || this.deployed?.parameters.get(parameter)?.value !== undefined;
    return !isSet && field(sectionOf(this.template, 'Parameters').get(parameter), 'Default') !== undefined;
  }

  /** The names of the parameters, outputs and exports that hold a secret. */
  secretNames(): string[] {
    const reader = new Evaluator(this).aside();
    const { at } = this.template;
    const parameters = [...sectionOf(this.template, 'Parameters').keys()].filter(
      (name) => contentsOf(reader.guarded(at, () => this.ref(name, reader, at))).secret,
    );
    // Evaluating an output can have effects on other stacks, so it is done only where a secret can reach one.
    if (parameters.length === 0) return [];
    const outputs = [...this.#sections.get('Outputs')].flatMap(([name, body]) => {
      if (!contentsOf(reader.evaluate(field(body, 'Value') ?? NULL)).secret) return [];
      return [name, printableText(reader.evaluate(field(body, 'Export', 'Name') ?? NULL)) ?? name];
    });
    return [...parameters, ...outputs];
  }

  /** The exports whose names are known. */
  exports(): Export[] {
    return [...this.#sections.get('Outputs')].flatMap(([output, body]) => {
      const written = field(body, 'Export', 'Name');
      const name = written && printableText(new Evaluator(this).aside().evaluate(written));
      if (!written || name === undefined) return [];
      const declared = new Memo('export', () => {
        // Once it is imported, the defaults behind its name are relied on too.
        new Evaluator(this).evaluate(written);
        return !isFalse(this.conditionOf(body));
      });
      const isDeclared = (): boolean => declared.get(name);
      const { name: stackName, deployment } = this.placement;
      return [
        { name, scope: this, deployment: deployment.id, stackName, isDeclared, value: () => this.output(output) },
      ];
    });
  }

  /** Drops the values that were computed before every export was known. */
  forget(): void {
    for (const memo of [this.#conditions, this.#outputs, this.#given, this.#parameters]) memo.clear();
    this.outputsRead.clear();
  }

  #expand(section: string): Expansion {
    const declared = expandResources(this.template, this.#sections.get(section));
    const evaluate = (node: Syntax): Value => new Evaluator(this).evaluate(node);
    return expandSam(declared, field(this.template.body, 'Globals'), evaluate, this.deployed?.resources);
  }

  #expandSection(name: string): ReadonlyMap<string, Syntax> {
    const section = field(this.template.body, name) ?? NULL;
    const hasLoops = this.template.transforms.includes('AWS::LanguageExtensions');
    return entriesOf(hasLoops ? expandLoops(new Evaluator(this), section) : section);
  }

  #nest(logicalId: string): Nested<Stack> | undefined {
    const declaration = this.expansion.declarations.get(logicalId);
    if (declaration?.type !== NESTED_STACK) return undefined;
    const nested = nestedPlacement(this, declaration, () => new Evaluator(this));
    return { ...nested, stack: nested.template && new Stack(this.run, nested.template, nested.placement) };
  }

  #evaluateCondition(name: string): Value {
    const body = this.#sections.get('Conditions').get(name) ?? this.expansion.conditions?.get(name);
    if (!body) throw new EvaluationError(`the template has no condition ${name}`);
    const value = evaluateCondition(new Evaluator(this), body);
    return value.is === 'unknown' ? value : { ...value, ...boolValue(truthOf(value)) };
  }

  #evaluateOutput(name: string): Value {
    const written = field(this.#sections.get('Outputs').get(name), 'Value');
    if (!written) throw new EvaluationError(`${this.template.file} has no output ${name}`);
    return reconcile(asText(new Evaluator(this).evaluate(written)), this.deployed?.outputs.get(name));
  }

  #evaluateParameter(name: string, reader: Reader): Value {
    const unit = this.unitId;
    const deployed = this.deployed?.parameters.get(name);
    const value = this.#parameter(name).value(reader, this.#given.get(name), deployed, unit === undefined);
    return unit === undefined ? value : asInput(unit, name, value);
  }

  #parameter(name: string): Parameter {
    const body = sectionOf(this.template, 'Parameters').get(name) ?? NULL;
    return new Parameter(name, body, body.at ?? this.template.at);
  }
}

function hasAttribute({ type, declaredType }: Declaration, attribute: string): boolean {
  if (declaredType || type.startsWith('AWS::CloudFormation::')) return true;
  return schemaOf(type)?.attributes.has(attribute) ?? true;
}

function outputOf({ stack, placement }: Nested<Stack>, name: string): Value {
  const address = placement.nesting.join('/');
  if (isFalse(placement.exists())) {
    return unknownValue({ cause: 'error', message: `the condition of the nested stack ${address} is false` });
  }
  if (stack) return stack.output(name);
  const message = `the template of the nested stack ${address} was not found`;
  const unknown = unknownValue({ cause: 'lookup', message, remedy: RUN_DISCOVERY });
  return reconcile(unknown, placement.deployed?.outputs.get(name));
}
