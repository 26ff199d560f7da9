import { posix } from 'node:path';
import { type Builtin, EvaluationError } from '../../eval/call.js';
import { asInput } from '../../eval/operators.js';
import { type InstanceKey, idOf } from '../../model/estate.js';
import { LIMITS } from '../../model/limits.js';
import { formatSpan, type Span } from '../../model/span.js';
import { asSecret, stringValue, unknownValue, type Value } from '../../model/value.js';
import { isFlagSet } from './config/module.js';
import { providerAddress } from './config/provider-names.js';
import type { RootInput } from './config/root-inputs.js';
import { failedValidation } from './config/validation.js';
import { conform, typeFrom, type Variable, variableOf } from './config/variable.js';
import { type Expansion, expand, type Repetition, type Site } from './expansion.js';
import { overLimit } from './expression/budget.js';
import { evaluate } from './expression/evaluate.js';
import { lazyObject, Memo } from './expression/lazy.js';
import type { Host } from './expression/scope.js';
import { convert } from './functions/convert.js';
import type { ModuleSource, ModuleSources } from './module-source.js';
import { impliedProvider, type Provider, providerKey, readProvider, UNCONFIGURED } from './providers.js';
import { ResourceInstance } from './resource-instance.js';
import type { RootFunctions } from './root-functions.js';
import { argumentOf, type Block, type Expression, leadingNames, withoutResourcePrefix } from './syntax/tree.js';
import { unsetVariable } from './unset-variable.js';
import { workspaceValue } from './workspace-name.js';

/** What all the modules of one deployment use. */
interface DeploymentServices {
  readonly inputs: (name: string) => RootInput | undefined;
  readonly functions: RootFunctions;
  readonly sources: ModuleSources;
}

/** The `module` block that made an instance. `site` is inside its loop, in the calling module. */
interface Caller {
  readonly module: ModuleInstance;
  readonly block: Block;
  readonly site: Repetition;
}

/** One instance of a module. Everything in it is evaluated when first needed, so no order has to be worked out. */
export class ModuleInstance implements Host {
  readonly source: ModuleSource;
  readonly caller: Caller | undefined;
  readonly key: InstanceKey | undefined;
  readonly site: Site;
  readonly id: string;
  /** Its outputs, as the caller sees them. */
  readonly value: Value;
  readonly outputsRead = new Set<string>();
  readonly #services: DeploymentServices;
  readonly #values = new Memo<Value>();
  readonly #resources = new Memo<Expansion<ResourceInstance>>();
  readonly #calls = new Memo<Expansion<ModuleInstance>>();
  readonly #providers = new Memo<Provider>();

  constructor(source: ModuleSource, place: Omit<Repetition, 'scope'>, services: DeploymentServices, caller?: Caller) {
    this.source = source;
    this.caller = caller;
    this.key = place.key;
    this.site = { ...place, scope: { host: this, isHypothetical: place.exists.is === 'unknown' } };
    this.id = idOf(place.run.deployment.id, place.address);
    this.#services = services;
    this.value = lazyObject({
      names: () => source.config.outputs.keys(),
      read: (name) => this.output(name),
      onRead: (name) => this.outputsRead.add(name),
    });
    services.functions.moduleFolders.add(source.config.directory);
    place.state?.applyMoves(source.config.moves);
    place.run.removals.add(place.address, source.config);
  }

  get workingDirectory(): string {
    return this.site.run.loader.absolute(this.site.run.code.config?.directory ?? this.site.run.deployment.root);
  }

  resolve(names: readonly string[]): readonly [Value, number] {
    const length = names[0] === 'data' || names[0] === 'ephemeral' || names[0] === 'resource' ? 3 : 2;
    const address = withoutResourcePrefix(names.slice(0, length)).join('.');
    const value = this.#lookUp(names[0], names[1] ?? '', address);
    if (!value) throw new EvaluationError(`${address} is not declared`);
    return [value, length];
  }

  function(name: string): Builtin | undefined {
    return this.#services.functions.get(name);
  }

  spend(turns: number, at: Span): void {
    this.site.run.spend(turns, at);
  }

  variable(name: string): Value | undefined {
    const block = this.source.config.variables.get(name);
    const at = this.caller?.block.body.attributes.get(name)?.at ?? block?.at;
    if (!block || !at) return undefined;
    return this.#once(`var.${name}`, at, () => {
      const variable = variableOf(block);
      const given = this.#given(name, variable);
      const isDefault = !given || (given.is === 'null' && !variable.nullable);
      const value = (isDefault && variable.default) || conform(given ?? this.#unset(name, at), variable);
      const failed = failedValidation(block, value, this, this.caller === undefined);
      if (!this.caller && !given) {
        if (variable.default) this.site.run.defaulted.add(name);
        // Such a default only makes whoever deploys give a value.
        if (failed) return conform(this.#unset(name, at), variable);
      }
      if (failed) throw new EvaluationError(`its value fails the validation at ${formatSpan(failed)}`);
      return this.caller ? asInput(this.id, name, value) : value;
    });
  }

  output(name: string): Value | undefined {
    const block = this.source.config.outputs.get(name);
    const expression = block && argumentOf(block.body, 'value');
    if (!block || !expression) return undefined;
    return this.#once(`The output ${name}`, expression.at, () => {
      const type = argumentOf(block.body, 'type');
      const written = evaluate(expression, this.site.scope);
      const value = type ? convert(written, typeFrom(type)) : written;
      return isFlagSet(block, 'sensitive') || isFlagSet(block, 'ephemeral') ? asSecret(value) : value;
    });
  }

  resources(name: string): Expansion<ResourceInstance> | undefined {
    const block = this.source.config.resources.get(name);
    if (!block) return undefined;
    const reference = argumentOf(block.body, 'provider');
    const implied = this.#providerAddress(block.labels[0]?.split('_')[0] ?? '');
    const create = (repetition: Repetition): ResourceInstance =>
      new ResourceInstance(block, repetition, () =>
        reference ? this.#providerAt(reference, repetition) : this.#provider(implied, undefined),
      );
    return this.#resources.get(
      name,
      () => expand(this.site, name, block, create),
      () => ({ instances: [], value: this.#cycle(name, block.at) }),
    );
  }

  children(name: string): Expansion<ModuleInstance> | undefined {
    const block = this.source.config.calls.get(name);
    if (!block) return undefined;
    return this.#calls.get(
      name,
      () => this.#call(`module.${name}`, block),
      () => ({ instances: [], value: this.#cycle(`module.${name}`, block.at) }),
    );
  }

  #call(name: string, block: Block): Expansion<ModuleInstance> {
    const source = this.#services.sources.find(this.source, block, this.site.scope);
    if ('is' in source) return { instances: [], value: source };
    if (source.callPath.split('.').length > LIMITS.unitDepth) {
      throw overLimit(`Modules nest more than ${LIMITS.unitDepth} deep`, block.at);
    }
    const create = (site: Repetition): ModuleInstance =>
      new ModuleInstance(source, site, this.#services, { module: this, block, site });
    return expand(this.site, name, block, create);
  }

  #lookUp(kind: string | undefined, name: string, address: string): Value | undefined {
    switch (kind) {
      case 'var':
        return this.variable(name);
      case 'local': {
        const local = this.source.config.locals.get(name);
        return local && this.#once(address, local.at, () => evaluate(local.expression, this.site.scope));
      }
      case 'module':
        return this.children(name)?.value;
      case 'path':
        return this.#path(name);
      case 'terraform':
      case 'tofu':
        return name === 'workspace' ? workspaceValue(this.site.run) : undefined;
      default:
        return this.resources(address)?.value;
    }
  }

  #once(label: string, at: Span, compute: () => Value): Value {
    return this.#values.get(
      label,
      () => this.site.run.guard(label, at, compute, this.site.scope),
      () => this.#cycle(label, at),
    );
  }

  #cycle(label: string, at: Span): Value {
    const { run } = this.site;
    return run.peers.cycleThrough(run) ?? run.refuse(label, at, 'it depends on itself');
  }

  #given(name: string, variable: Variable): Value | undefined {
    if (!this.caller) return this.#services.inputs(name)?.(variable);
    const argument = argumentOf(this.caller.block.body, name);
    return argument && evaluate(argument, this.caller.site.scope);
  }

  #unset(name: string, at: Span): Value {
    if (this.caller) throw new EvaluationError(`module.${this.caller.block.labels[0]} gives it no value`);
    return unsetVariable(this.site.run, name, at);
  }

  #path(name: string): Value | undefined {
    if (name === 'root') return stringValue('.');
    if (name === 'cwd') return unknownValue({ cause: 'impure', message: 'path.cwd depends on where Terraform runs' });
    if (name !== 'module') return undefined;
    const folder = this.site.run.loader.absolute(this.source.config.directory);
    return stringValue(posix.relative(this.workingDirectory, folder) || '.');
  }

  #providerAt(reference: Expression, site: Site): Provider {
    return this.#provider(this.#providerAddress(leadingNames(reference).join('.')), providerKey(reference, site));
  }

  #providerAddress(reference: string): string {
    return providerAddress(this.source.config, reference);
  }

  #provider(address: string, key: Value | undefined): Provider {
    for (const [name, block] of this.source.config.providers) {
      if (this.#providerAddress(name) !== address || !isConfigured(block, name)) continue;
      const instance = key?.is === 'string' ? `${name}[${key.value}]` : name;
      // The region may be read from a data source of this very provider.
      return this.#providers.get(
        instance,
        () => readProvider(block, this.site, key),
        () => UNCONFIGURED,
      );
    }
    if (!this.caller) return impliedProvider(this.site.run, address);
    const { module, block: call, site } = this.caller;
    const passed = argumentOf(call.body, 'providers');
    const pair = (passed?.is === 'object' ? passed.items : []).find(
      ([own]) => this.#providerAddress(leadingNames(own).join('.')) === address,
    );
    return pair ? module.#providerAt(pair[1], site) : module.#provider(address, key);
  }
}

/** A block that sets nothing but its alias only announces a provider that the caller passes. */
function isConfigured({ body }: Block, name: string): boolean {
  const aliases = name.includes('.') ? 1 : 0;
  return body.attributes.size + body.blocks.length > aliases;
}
