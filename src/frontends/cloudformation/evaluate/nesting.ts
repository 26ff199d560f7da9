import { type Builtin, call, EvaluationError } from '../../../eval/call.js';
import type { Deployment } from '../../../model/deployment.js';
import type { Environment } from '../../../model/estate.js';
import { boolValue, isScalar, mapValue, NULL, printableText, unknownValue, type Value } from '../../../model/value.js';
import type { CdkApps } from '../deployment/cdk.js';
import type { DeployedStack } from '../deployment/deployed-stack.js';
import type { DeployedStacks } from '../deployment/deployed-stacks.js';
import type { SamConfigs } from '../deployment/samconfig.js';
import type { Declaration } from '../source/declaration.js';
import type { Library, Location } from '../source/library.js';
import { entriesOf, field, functionOf, itemsOf, type Syntax } from '../source/syntax.js';
import type { Template } from '../source/template.js';
import type { Exports } from './exports.js';
import { withDynamicReferences } from './lookups.js';
import type { Reader, Run, Scope } from './scope.js';
import { partsOf, textOf } from './text.js';

export interface StackRun extends Run {
  readonly library: Library;
  readonly exports: Exports;
  readonly deployed: DeployedStacks;
  readonly cdk: CdkApps;
  readonly sam: SamConfigs;
}

/** Where, and with what, a template is deployed. */
export interface Placement {
  readonly deployment: Deployment;
  /** The logical ids of the nested stacks that lead here, outermost first. */
  readonly nesting: readonly string[];
  /** The files of the templates around this one. */
  readonly ancestors: readonly string[];
  readonly environment: Environment;
  readonly name: string | undefined;
  /** For a nested stack, the name of the top-level one. */
  readonly topName?: string;
  readonly deployed: DeployedStack | undefined;
  given(parameter: string): Value | undefined;
  tags(): Value | undefined;
  exists(): Value;
}

export interface Nested<S> {
  readonly location: Location | { readonly is: 'recursive' };
  readonly template: Template | undefined;
  readonly placement: Placement;
  readonly stack?: S;
}

interface Parent extends Scope {
  readonly run: StackRun;
  readonly placement: Placement;
  conditionOf(body: Syntax): Value;
}

const ADD_TAGS: Builtin = {
  needs: 'shape',
  run([inherited, own]) {
    const tags = new Map(entriesOf(inherited));
    for (const tag of itemsOf(own)) {
      const key = tag.is === 'unknown' ? tag : field(tag, 'Key');
      if (key?.is === 'unknown') return unknownValue(key.why);
      if (key?.secret) throw new EvaluationError('the key of a tag is a secret');
      tags.set(textOf(key), field(tag, 'Value') ?? NULL);
    }
    return mapValue(tags);
  },
};

export function nestedPlacement(parent: Parent, declaration: Declaration, newReader: () => Reader): Nested<never> {
  const { logicalId, body, at } = declaration;
  const outer = parent.placement;
  const physicalId = outer.deployed?.resources?.get(logicalId)?.physicalId;
  const deployed = physicalId === undefined ? undefined : parent.run.deployed.nested(physicalId);
  const ancestors = [...outer.ancestors, parent.template.file];

  function evaluate(node: Syntax): Value {
    const reader = newReader();
    return withDynamicReferences(reader, reader.evaluate(node), at);
  }

  function given(name: string): Value | undefined {
    const written = field(body, 'Properties', 'Parameters');
    if (functionOf(written) || field(written, 'Fn::Transform')) {
      const all = evaluate(written ?? NULL);
      return all.is === 'unknown' ? unknownValue(all.why) : field(all, name);
    }
    // Each on its own, since two nested stacks may read different outputs of a third.
    const value = evaluate(field(written, name) ?? NULL);
    return value.is === 'null' ? undefined : value;
  }

  function tags(): Value | undefined {
    const own = field(body, 'Properties', 'Tags');
    if (deployed?.tags || !own) return deployed?.tags ?? outer.tags();
    return newReader().guarded(at, () => call(ADD_TAGS, [outer.tags() ?? mapValue(), evaluate(own)]));
  }

  function exists(): Value {
    const condition = parent.conditionOf(body);
    return deployed && !(condition.is === 'bool' && condition.value) ? boolValue(true) : condition;
  }

  const nesting = [...outer.nesting, logicalId];
  const topName = outer.nesting.length > 0 ? outer.topName : outer.name;
  const placement = { ...outer, nesting, ancestors, topName, name: deployed?.name, deployed, given, tags, exists };
  const location = locate(parent, body, newReader().aside());
  if (location.is !== 'found') return { location, template: undefined, placement };
  if (ancestors.includes(location.template.file)) {
    return { location: { is: 'recursive' }, template: undefined, placement };
  }
  return { location, template: location.template, placement };
}

function locate({ run, template }: Parent, body: Syntax, reader: Reader): Location {
  const url = reader.evaluate(field(body, 'Properties', 'TemplateURL') ?? NULL);
  const known = reader.guarded(template.at, () => knownEnding(url));
  const ending = printableText(known) ?? '';
  const asset = printableText(field(body, 'Metadata', 'aws:asset:path')) ?? run.cdk.assetPath(template.file, ending);
  const relative = asset ?? printableText(url);
  const beside = relative === undefined ? undefined : run.library.beside(template, relative);
  if (beside?.is === 'found' || (isScalar(url) && !ending.includes('://'))) return beside ?? { is: 'missing' };
  return run.library.matching(template, ending);
}

/** The bucket and prefix of a URL are often parameters; the path after them says which file it is. */
function knownEnding(url: Value): Value {
  const texts = partsOf(url).map(printableText);
  return { is: 'string', value: texts.slice(texts.lastIndexOf(undefined) + 1).join('') };
}
