import { fromJson } from '../../../model/json.js';
import { boolValue, stringValue, unknownValue } from '../../../model/value.js';
import { capitalised, fold } from '../bridge/names.js';
import { constantOf } from '../bridge/table.js';
import { thaw } from '../interpreter/data.js';
import type { Construction, Library, Machine } from '../interpreter/machine.js';
import { writeItem } from '../interpreter/members.js';
import type { Modules, Sources } from '../interpreter/modules.js';
import {
  type Arguments,
  argument,
  type ClassObject,
  type Dict,
  dictOf,
  external,
  native,
  type Runtime,
} from '../interpreter/runtime.js';
import { type LibraryFunction, under } from '../library/define.js';
import { Files } from '../library/files.js';
import { JAVASCRIPT_GLOBALS } from '../library/javascript.js';
import { methodOf } from '../library/methods.js';
import { pathOfPackage } from '../library/packages.js';
import { PYTHON_GLOBALS } from '../library/python.js';
import type { Configuration } from '../project/configuration.js';
import { UNDEFINED } from '../syntax.js';
import { assumeRolePolicy, callGetter } from './aws-functions.js';
import { isPlainProvider, resourceClassOf } from './classes.js';
import { Components } from './components.js';
import { configObject } from './config.js';
import { doubtFrom, mergeOptions, Options, recordOf } from './options.js';
import { lookedUp } from './outputs.js';
import { defaultProviderOf } from './providers.js';
import { assetValue, PULUMI_FUNCTIONS } from './pulumi-functions.js';
import { readExisting, registerProvider, registerResource } from './resources.js';
import type { Provider, Stack } from './stack.js';
import { ORGANIZATION, stackReference } from './stack-reference.js';

const COMPONENT_BASE = /^pulumi\.(resource\.)?ComponentResource$/;
const UNMODELLED_BUILTIN = /^py\.([A-Z]\w*(Error|Exception)|Exception|float|object|type)$/;
const POLICY_CLASS = /^aws\.(iam|s3|sqs|sns|ecr)\.(Policy(Document|Statement)|\w+Principal)Args$/;
/** The arguments of `getPolicyDocument`, and blocks of other resources, whose names are alike. */
const BLOCK_CLASS = /\.Get\w+$|Statement\w+Args$/;

const UNNAMED_PROJECT = unknownValue({
  cause: 'environment',
  message: 'the name of the Pulumi project is not known',
  remedy: 'Pass a stack export as --state.',
});

/** The standard libraries and the Pulumi SDKs, for one run of one program. */
export class ProgramLibrary implements Library {
  readonly pathOfPackage = pathOfPackage;
  readonly #stack: Stack;
  readonly #components: Components;
  readonly #files: Files;
  readonly #provider: Provider;
  readonly #nativeProvider: () => Provider;
  readonly #functions: ReadonlyMap<string, LibraryFunction>;

  constructor(stack: Stack, configuration: Configuration, sources: Sources, modules: Modules) {
    this.#stack = stack;
    this.#components = new Components(stack);
    this.#files = new Files(sources, modules);
    this.#provider = defaultProviderOf(configuration, stack.deployment);
    this.#nativeProvider = () => defaultProviderOf(configuration, stack.deployment, 'aws-native');

    const projectName = stack.project.name;
    const transform: LibraryFunction = (_, { positional }) => {
      stack.doubts.add(doubtFrom(positional[0]));
      return UNDEFINED;
    };
    this.#functions = new Map([
      ...under(['js'], JAVASCRIPT_GLOBALS),
      ...under(['py'], PYTHON_GLOBALS),
      ...this.#files.functions(),
      ...under(['pulumi'], PULUMI_FUNCTIONS),
      ...under(['pulumi', 'pulumi.runtime'], {
        config: (machine, args) => configObject(machine, configuration, projectName, args),
        getstack: () => configuration.stackValue,
        getproject: () => (projectName === undefined ? UNNAMED_PROJECT : stringValue(projectName)),
        getorganization: () => ORGANIZATION,
        stackreference: (machine, args) => stackReference(machine, stack, args),
        export(machine, args) {
          const [name = UNDEFINED, value = UNDEFINED] = [argument(args, 0, 'name'), argument(args, 1, 'value')];
          writeItem(machine, stack.exports, name, value);
          return UNDEFINED;
        },
        registerstacktransformation: transform,
        registerresourcetransform: transform,
      }),
      ...under(['aws'], {
        'iam.assumerolepolicyforprincipal': assumeRolePolicy,
        'config.requireregion': () => this.#provider.region,
      }),
    ]);
  }

  knows(path: string): boolean {
    return this.#functions.has(keyOf(path)) || UNMODELLED_BUILTIN.test(path);
  }

  constant(path: string): Runtime | undefined {
    if (path === 'aws.config.region') return this.#provider.region;
    if (path === 'py.typing.TYPE_CHECKING') return boolValue(false);
    if (path === 'js.process.env' || path === 'py.os.environ') {
      return unknownValue({
        cause: 'input',
        message: 'it comes from an environment variable',
        remedy: 'Pass a stack export as --state.',
      });
    }
    const constant = path.startsWith('aws.') ? constantOf(path.slice('aws.'.length)) : undefined;
    return constant === undefined ? undefined : thaw(fromJson(constant));
  }

  method(machine: Machine, receiver: Runtime, name: string): Runtime | undefined {
    if (receiver.is === 'dict' && fold(name) === 'registeroutputs') return native(() => UNDEFINED);
    if (receiver.is === 'dict' && receiver.store.kind === 'options' && name === 'merge') {
      return native((args) => mergeOptions(machine, { positional: [receiver, ...args.positional] }));
    }
    return methodOf(machine, receiver, name);
  }

  construct(
    machine: Machine,
    base: string,
    type: ClassObject,
    instance: Dict,
    args: Arguments,
  ): Construction | undefined {
    return COMPONENT_BASE.test(base) ? this.#components.begin(machine, type, instance, args) : undefined;
  }

  call(machine: Machine, path: string, args: Arguments): Runtime | undefined {
    this.#files.notice(path);
    const known = this.#functions.get(keyOf(path));
    if (known) return known(machine, args);
    if (path.endsWith('.__init__')) return this.#initialise(machine, path.slice(0, -'.__init__'.length), args);
    if (COMPONENT_BASE.test(path)) {
      const group = dictOf();
      this.#components.register({ ...args, positional: [group, ...args.positional] });
      return group;
    }
    return /^(aws|pulumi|provider:)/.test(path) ? this.#callSdk(machine, path, args) : undefined;
  }

  /** The constructor of a base class from a package, with the instance first. */
  #initialise(machine: Machine, base: string, args: Arguments): Runtime {
    const [instance, ...rest] = args.positional;
    if (COMPONENT_BASE.test(base)) return this.#components.register(args);
    if (instance?.is === 'dict' && base !== 'pulumi.dynamic.ResourceProvider') {
      instance.store.delegate = machine.call(external(base), { ...args, positional: rest });
      instance.store.changed();
    }
    return UNDEFINED;
  }

  #callSdk(machine: Machine, path: string, args: Arguments): Runtime | undefined {
    const stack = this.#stack;
    const name = path.slice(path.lastIndexOf('.') + 1);
    if (/Args(Dict)?$/.test(name)) return argumentsObject(machine, path, args);
    if (/^pulumi\..*(Asset|Archive)$/.test(path)) return assetValue();
    if (/^pulumi\.(log\.\w+|debug|info|warn|error|Alias|CustomTimeouts|\w*Error)$/.test(path)) return UNDEFINED;

    const existing = name === 'get' ? resourceClassOf(path.slice(0, -'.get'.length)) : undefined;
    if (existing) return readExisting(machine, stack, existing.token, args);
    const declared = resourceClassOf(path);
    if (declared?.token.startsWith('pulumi:providers:')) return registerProvider(machine, stack, declared.token, args);
    if (declared) {
      // A dynamic resource takes its provider's code first.
      const own = declared.token.startsWith('pulumi:dynamic')
        ? { ...args, positional: args.positional.slice(1) }
        : args;
      return registerResource(machine, stack, declared, own, { aws: this.#provider, native: this.#nativeProvider });
    }

    const label = `${path.replace(/^provider:/, '')}()`;
    if (!path.startsWith('aws.')) return isPlainProvider(path) ? lookedUp(label) : undefined;
    if (!/^get[A-Z_]/.test(name)) return undefined;
    const provider = new Options(stack, argument(args, 1, 'opts')).provider ?? this.#provider;
    return callGetter(machine, stack, fold(path.slice('aws.'.length)).replace(/output$/, ''), label, args, provider);
  }
}

/** The Pulumi SDKs spell each name in two ways, and Python's also through the module that defines it. */
function keyOf(path: string): string {
  return /^(aws|pulumi)\./.test(path)
    ? fold(path.replace(/^pulumi\.(output|resource|config|stack_reference)\.(?=[A-Z])/, 'pulumi.'))
    : path;
}

/** The classes that spell out an IAM policy have its keys in snake case. */
function argumentsObject(machine: Machine, path: string, args: Arguments): Runtime {
  const record = recordOf(machine, args, 'record');
  if (!POLICY_CLASS.test(path) || BLOCK_CLASS.test(path)) return record;
  const policyKey = (key: string): string => (key === 'aws' ? 'AWS' : capitalised(key));
  const entries = Array.from(record.store.entries, ([key, value]) => [policyKey(key), value] as const);
  return dictOf(entries, 'record');
}
