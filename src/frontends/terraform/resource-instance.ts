import { asLearnt } from '../../eval/learnt.js';
import { isSecretAttribute } from '../../eval/secrets.js';
import { contentsOf } from '../../model/contents.js';
import { type Environment, idOf } from '../../model/estate.js';
import { asSecret, type MapValue, referenceValue, unknownValue, type Value } from '../../model/value.js';
import { isLeftAsWritten } from '../as-written.js';
import { withSecretsLike } from '../secrecy.js';
import { contentOf, evaluateArgument, namesIn, nestedBlocks, objectOfArguments } from './arguments.js';
import { lookupBlocker } from './data/blocker.js';
import { readDataSource } from './data/sources.js';
import type { Repetition } from './expansion.js';
import { lazyObject, Memo, markLoneBlock, openObject } from './expression/lazy.js';
import { environmentOf, type Provider } from './providers.js';
import type { Block, Body } from './syntax/tree.js';

const META_ARGUMENTS = new Set([
  'count',
  'for_each',
  'provider',
  'depends_on',
  'lifecycle',
  'provisioner',
  'connection',
]);

/** One instance of a resource, data source or ephemeral resource. Its arguments are evaluated one by one, on demand. */
export class ResourceInstance {
  readonly block: Block;
  readonly repetition: Repetition;
  readonly id: string;
  readonly type: string;
  /** The instance as expressions see it. */
  readonly value: Value;
  readonly provider: () => Provider;
  readonly #arguments = new Memo<Value>();

  constructor(block: Block, repetition: Repetition, provider: () => Provider) {
    this.block = block;
    this.repetition = repetition;
    this.provider = provider;
    this.id = idOf(repetition.run.deployment.id, repetition.address);
    this.type = block.labels[0] ?? '';
    if (repetition.state) repetition.state.claimed = true;

    const read = (name: string): Value => this.#read(name);
    const { stored } = this;
    const object = stored
      ? lazyObject({ names: () => stored.entries.keys(), read })
      : openObject(repetition.address, () => new Set([...this.#names(), 'id', 'arn']), read);
    this.value = block.type === 'resource' ? { ...object, refersTo: { resource: this.id, attribute: '' } } : object;
  }

  /** Its attributes in state. */
  get stored(): MapValue | undefined {
    return this.repetition.state?.entry?.attributes;
  }

  declared(): MapValue {
    return { ...objectOfArguments(this.#names(), (name) => this.argument(name)), at: this.block.at };
  }

  argument(name: string): Value | undefined {
    const { body } = this.block;
    if (META_ARGUMENTS.has(name) || (!body.attributes.has(name) && nestedBlocks(body, name).length === 0)) {
      return undefined;
    }
    const { scope, run } = this.repetition;
    return this.#arguments.get(
      name,
      () => evaluateArgument(body, name, scope, run) ?? this.#undecided(name),
      () => this.#undecided(name),
    );
  }

  /** Its attribute in state, which is a secret if what the source puts there is. */
  deployed(name: string): Value | undefined {
    const stored = this.stored?.entries.get(name);
    if (!stored || name !== 'tags_all') return stored && withSecretsLike(stored, this.argument(name));
    const repeated = [this.deployed('tags'), this.argument('tags'), this.provider().defaultTags];
    return repeated.reduce<Value>(withSecretsLike, stored);
  }

  /** The same, for an expression that reads it. */
  learnt(name: string): Value | undefined {
    const deployed = this.deployed(name);
    return deployed && asLearnt(deployed, { resource: this.id, attribute: name }, this.argument(name));
  }

  environment(): Environment {
    // In this data source the argument names the region to describe.
    const own = this.argument('region') ?? (this.type === 'aws_region' ? this.argument('name') : undefined);
    return environmentOf(this.repetition.run, this.provider(), own, this.stored);
  }

  #names(): string[] {
    return namesIn(this.block.body).filter((name) => !META_ARGUMENTS.has(name));
  }

  #read(name: string): Value {
    if (this.block.type === 'data') {
      const result = readDataSource(this, name) ?? this.#declaredOrUndecided(name);
      const isParameterValue = this.type === 'aws_ssm_parameter' && name === 'value' && result.is === 'unknown';
      return isParameterValue ? asSecret(result) : this.#withEvidentSecrecy(name, result);
    }
    if (this.block.type === 'ephemeral') return asSecret(this.#undecided(name));

    const value = this.learnt(name) ?? this.#declaredOrUndecided(name);
    // An argument that only passes on another resource's unknown attribute is best resolved there.
    if (value.is === 'unknown' && value.refersTo) return this.#withEvidentSecrecy(name, value);
    return this.#withEvidentSecrecy(name, { ...value, refersTo: { resource: this.id, attribute: name } });
  }

  #withEvidentSecrecy(name: string, value: Value): Value {
    const mayBeText = value.is === 'string' || value.is === 'unknown';
    return mayBeText && isSecretAttribute(this.type, name) ? asSecret(value) : value;
  }

  #declaredOrUndecided(name: string): Value {
    return this.#opened(this.argument(name), name, nestedBlocks(this.block.body, name).flatMap(contentOf));
  }

  /** The provider fills in what is null or left out, inside nested blocks too. `bodies` are those of such blocks. */
  #opened(declared: Value | undefined, path: string, bodies: readonly Body[]): Value {
    if (!declared || declared.is === 'null') return this.#undecided(path);
    if (declared.is !== 'list' || bodies.length === 0) {
      const stands = isLeftAsWritten(this.type, path.slice(path.lastIndexOf('.') + 1), declared);
      return stands ? declared : withSecrecyOf(declared, this.#undecided(path));
    }
    // Several blocks may be a set, which the provider keeps in an order of its own.
    if (declared.items.length !== 1) return withSecrecyOf(declared, this.#undecided(path));

    const items = declared.items.map((item, index) => {
      if (item.is !== 'map') return item;
      const read = (name: string): Value => {
        const inner = bodies.flatMap((body) => nestedBlocks(body, name)).flatMap(contentOf);
        return this.#opened(item.entries.get(name), `${path}.${index}.${name}`, inner);
      };
      return openObject(`${this.repetition.address}.${path}`, () => item.entries.keys(), read);
    });
    if (!this.type.startsWith('aws_')) markLoneBlock(items);
    return { ...declared, items };
  }

  #undecided(attribute: string): Value {
    const label = `${this.repetition.address}.${attribute}`;
    const { type, at } = this.block;
    if (type === 'resource') return referenceValue({ resource: this.id, attribute }, label);
    if (type === 'ephemeral') return unknownValue({ cause: 'secret', message: `${label} is ephemeral`, at });
    const remedy = 'Pass --state, which holds the results of data sources.';
    const blocker = lookupBlocker(this.block);
    return unknownValue({ cause: 'lookup', message: `${label} is looked up when Terraform runs`, remedy, at, blocker });
  }
}

function withSecrecyOf(declared: Value, value: Value): Value {
  return contentsOf(declared).secret ? asSecret(value) : value;
}
