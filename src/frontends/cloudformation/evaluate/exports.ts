import { RUN_DISCOVERY } from '../../../model/aws-call.js';
import { addTo } from '../../../model/collections.js';
import { agree } from '../../../model/environment.js';
import { printableText, unknownValue, type Value } from '../../../model/value.js';
import type { DeployedStacks } from '../deployment/deployed-stacks.js';
import { reconcile } from './parameters.js';
import type { Reader, Scope } from './scope.js';

export interface Export {
  readonly name: string;
  readonly scope: Scope;
  /** Its deployment's id. */
  readonly deployment: string;
  readonly stackName: string | undefined;
  isDeclared(): boolean;
  value(): Value;
}

/** The exports of every scanned stack. */
export class Exports {
  readonly #byName = new Map<string, Export[]>();

  constructor(private readonly deployed: DeployedStacks) {}

  add(exported: Export): void {
    addTo(this.#byName, exported.name, exported);
  }

  /** The deployments that may export a name to this scope. */
  exportersOf(name: string, importer: Scope): string[] {
    const exports = (this.#byName.get(name) ?? []).filter(({ scope }) => shareEnvironment(scope, importer));
    return [...new Set(exports.map(({ deployment }) => deployment))];
  }

  import(name: string, reader: Reader): Value {
    const region = printableText(reader.scope.environment.region);
    const deployed = this.deployed.exported(name, region, printableText(reader.scope.environment.account));
    const matches = (this.#byName.get(name) ?? []).filter(
      ({ scope, stackName, isDeclared }) =>
        shareEnvironment(scope, reader.scope) && agree(stackName, deployed?.stackName) && isDeclared(),
    );
    const [only, rival] = matches;
    const value = only && !rival ? only.value() : unresolved(name, matches);
    if (value.is === 'unknown' && !value.refersTo) reader.lookUp({ region, args: ['cloudformation', 'list-exports'] });
    return reconcile(value, deployed?.value);
  }
}

function unresolved(name: string, matches: readonly Export[]): Value {
  const files = matches.map(({ scope }) => scope.template.file).join(', ');
  const message =
    matches.length === 0
      ? `no scanned template is known to export ${name}`
      : `more than one stack exports ${name} (${files})`;
  return unknownValue({ cause: 'lookup', message, remedy: RUN_DISCOVERY });
}

function shareEnvironment({ environment: a }: Scope, { environment: b }: Scope): boolean {
  return (
    agree(printableText(a.region), printableText(b.region)) && agree(printableText(a.account), printableText(b.account))
  );
}
