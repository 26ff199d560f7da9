import type { Span } from '../../../model/span.js';
import type { Unretainable } from '../../../model/stack-outline.js';
import type { Value } from '../../../model/value.js';
import type { Declaration, Expansion, Gap } from '../source/declaration.js';
import { invalidTemplate } from '../source/problems.js';
import { field, type Syntax } from '../source/syntax.js';
import { type Fragment, type FragmentMap, isOn, omit, pick, tagList, toSyntax } from './fragment.js';

/** The types whose tags `PropagateTags` replaces. SAM does so even to the bucket of an S3 event. */
const TAKES_PROPAGATED_TAGS = new Set(
  `Lambda::Function IAM::Role S3::Bucket SQS::Queue SNS::Topic IoT::TopicRule StepFunctions::StateMachine
  ApiGateway::RestApi ApiGateway::Stage ApiGateway::DomainName ApiGateway::UsagePlan ApiGateway::ApiKey`
    .split(/\s+/)
    .map((type) => `AWS::${type}`),
);

/** The template as the SAM transform rewrites it. */
export class Output implements Expansion {
  readonly declarations: Map<string, Declaration>;
  readonly gaps: Gap[];
  readonly conditions = new Map<string, Syntax>();
  readonly nicknames = new Map<string, string>();
  readonly unretainable: Unretainable[] = [];
  isSharedPlanLeft = false;

  constructor(
    readonly source: Expansion,
    readonly evaluate: (node: Syntax) => Value,
    /** The deployed stack's resources, by logical id. */
    private readonly deployed: ReadonlyMap<string, { readonly type: string }>,
  ) {
    this.declarations = new Map(source.declarations);
    this.gaps = [...source.gaps];
  }

  /** The one deployed resource of this type whose logical id is the prefix and a digest. */
  deployedWithDigest(prefix: string, type: string): string | undefined {
    const [only, second] = [...this.deployed].filter(
      ([id, listed]) => listed.type === type && id.startsWith(prefix) && /^[0-9a-f]{10}$/.test(id.slice(prefix.length)),
    );
    return second ? undefined : only?.[0];
  }
}

/** Declares resources on behalf of one SAM resource. */
export class Generator {
  constructor(
    readonly output: Output,
    readonly source: Declaration,
    /** With `Globals` merged in. */
    readonly properties: Syntax | undefined,
    readonly at: Span = source.at,
  ) {}

  get logicalId(): string {
    return this.source.logicalId;
  }

  property(...keys: readonly string[]): Syntax | undefined {
    return field(this.properties, ...keys);
  }

  /** The same generator, for resources that come from another line, such as an event's. */
  placedAt(at: Span | undefined): Generator {
    return new Generator(this.output, this.source, this.properties, at ?? this.at);
  }

  /** Turns the SAM resource itself into a plain one. */
  replace(type: string, properties: FragmentMap): void {
    const { logicalId, body, at, type: declaredType, generatedBy } = this.source;
    const rewritten = toSyntax({ ...omit(body), Properties: this.#tagged(type, properties) }, at);
    this.output.declarations.set(logicalId, { logicalId, type, declaredType, generatedBy, at, body: rewritten });
  }

  add(logicalId: string, type: string, properties: FragmentMap, attributes: FragmentMap = {}): void {
    const { source, at } = this;
    if (this.output.declarations.has(logicalId)) {
      throw invalidTemplate(`declares ${logicalId}, an id that SAM needs for a resource of ${source.logicalId}`, at);
    }
    const inherited = pick(source.body, 'Condition', 'DeletionPolicy', 'UpdateReplacePolicy');
    const body = toSyntax({ ...inherited, ...attributes, Properties: this.#tagged(type, properties) }, at);
    const origin = { declaredType: source.type, generatedBy: source.generatedBy ?? source.logicalId };
    this.output.declarations.set(logicalId, { logicalId, type, at, body, ...origin });
  }

  /** Sets properties of a resource that the user declared, and adds to what it depends on. */
  amend(logicalId: string, properties: FragmentMap, attributes: FragmentMap = {}): void {
    const declaration = this.output.declarations.get(logicalId);
    if (!declaration) return;
    const Properties = this.#tagged(declaration.type, {
      ...omit(field(declaration.body, 'Properties')),
      ...properties,
    });
    const body = toSyntax({ ...omit(declaration.body), ...attributes, Properties }, declaration.at);
    this.output.declarations.set(logicalId, { ...declaration, body });
  }

  /** Records something that SAM expands and this does not. */
  leave(what: string, reach: Gap['reach']): void {
    this.output.gaps.push({ what: `${what} of ${this.logicalId}`, at: this.at, reach });
  }

  #tagged(type: string, properties: FragmentMap): Fragment {
    const tags = this.property('Tags');
    const propagates = isOn(this.property('PropagateTags')) && isOn(tags) && TAKES_PROPAGATED_TAGS.has(type);
    return propagates ? { ...properties, Tags: tagList(tags) } : properties;
  }
}
