import path from 'node:path';
import type { Diagnostic } from '../../../model/diagnostic.js';
import {
  combineEstates,
  type Estate,
  type FileVariable,
  type Mention,
  type Resource,
  type Unit,
} from '../../../model/estate.js';
import { LIMITS } from '../../../model/limits.js';
import { formatSpan, type Span } from '../../../model/span.js';
import { printableText } from '../../../model/value.js';
import { appFolderOf } from '../deployment/cdk.js';
import { isDeployedAsWritten } from '../deployment/identify.js';
import { Evaluator } from '../evaluate/evaluator.js';
import type { Nested, Placement, StackRun } from '../evaluate/nesting.js';
import type { Stack } from '../evaluate/stack.js';
import { type Declaration, NESTED_STACK } from '../source/declaration.js';
import { field } from '../source/syntax.js';
import { sectionOf } from '../source/template.js';
import { inConstructs, withAliases } from './constructs.js';
import { findCycle } from './cycles.js';
import { mentionsIn } from './mentions.js';
import { outlineOf } from './outline.js';
import { declaredResource, existenceOf, undeclaredResource } from './resource.js';
import { nestedStackSkip } from './skips.js';
import { switchesIn } from './switches.js';
import { SECTIONS, unknownKeyDoubts } from './unknown-keys.js';

/** The deployment, units and resources of one top-level stack. Its diagnostics go to the run's findings. */
export function inventoryOf(top: Stack, variablesInFiles: readonly FileVariable[] = []): Estate {
  const inventory = new Inventory(top.run);
  const { id, root } = top.placement.deployment;
  const tree = top.run.cdk.treeOf(root);
  const declared = withAliases(inventory.resourcesOf(top), tree?.path);
  const { units: constructs, resources } = inConstructs(declared, tree, appFolderOf(root));
  const { files, incomplete } = inventory;
  const units = [...inventory.units, ...constructs];
  const parameters = sectionOf(top.template, 'Parameters');
  const deployment = {
    id,
    root,
    flavour: 'cloudformation',
    files: [...files],
    stack: top.placement.name,
    stateFiles: [],
    takesVariable: (name: string) => parameters.has(name),
    variablesInFiles,
    defaulted: [...parameters.keys()].filter((name) => top.takesDefault(name)),
    secretNames: [...inventory.secretNames],
    incomplete: [...incomplete],
    mentions: inventory.mentions,
    stackOutline: outlineOf(top),
  } as const;
  return { ...combineEstates([]), deployments: [deployment], units, resources };
}

class Inventory {
  readonly units: Unit[] = [];
  readonly mentions: Mention[] = [];
  readonly files = new Set<string>();
  readonly incomplete = new Set<string>();
  readonly secretNames = new Set<string>();

  constructor(private readonly run: StackRun) {}

  resourcesOf(stack: Stack): Resource[] {
    const { declarations } = stack.expansion;
    const graph = new Map<string, ReadonlyMap<string, Span>>();
    this.files.add(stack.template.file);
    for (const mention of mentionsIn(stack)) this.mentions.push(mention);
    for (const name of stack.secretNames()) this.secretNames.add(name);

    const declared = [...declarations.values()].flatMap((declaration) => {
      const exists = existenceOf(stack, declaration);
      if (!exists) {
        this.#noteLeftOut(stack, declaration);
        return [];
      }
      const reader = new Evaluator(stack);
      // An unexpanded type stands for several resources, whose links to each other are not known.
      if (isDeployedAsWritten(declaration.type)) graph.set(declaration.logicalId, reader.dependencies);
      const resource = declaredResource(stack, declaration, exists, reader);
      const nested = stack.nested(declaration.logicalId);
      return nested ? this.#nestedResources(stack, resource, nested) : [resource];
    });

    const { body, file } = stack.template;
    const doubts = [...this.#reportGaps(stack), ...unknownKeyDoubts(body, SECTIONS, file, this.run.findings)];
    const cycle = findCycle(graph, declarations);
    if (cycle) {
      this.run.findings.report(cycle);
      doubts.push(`${file} has a dependency cycle, so it is not the template that was deployed`);
    }
    const undeclared = this.#undeclaredResources(stack.placement, stack.template.at, declarations);
    if (doubts.length === 0) return [...declared, ...undeclared];
    return [...declared.map((resource) => ({ ...resource, doubts: [...resource.doubts, ...doubts] })), ...undeclared];
  }

  #noteLeftOut(stack: Stack, { logicalId, body, at }: Declaration): void {
    const condition = printableText(field(body, 'Condition')) ?? 'that it has';
    const message = `${stack.addressOf(logicalId)} is left out, because its condition ${condition} is false.`;
    this.run.findings.report({ severity: 'note', code: 'condition-false', message, at });
  }

  /** Returns the doubts that the gaps cast on every resource of the template. */
  #reportGaps(stack: Stack): string[] {
    const { gaps } = stack.expansion;
    for (const { what, at, reach } of gaps) {
      const message = `The inventory may lack resources, because ${what} is not expanded.`;
      const remedy = stack.processedTemplateRemedy;
      this.run.findings.report({ severity: 'warning', code: 'unexpanded-macro', message, remedy, at });
      if (reach !== 'own') this.incomplete.add(`${what} (${formatSpan(at)}) is not expanded`);
    }
    return gaps.filter(({ reach }) => reach === 'template').map(({ what }) => `${what} may have changed it`);
  }

  #nestedResources(parent: Stack, resource: Resource, { stack, location, placement }: Nested<Stack>): Resource[] {
    const { id, deployment, address, name, at } = resource;
    if (!stack) {
      const problem = locationProblem(location, address);
      this.run.findings.report({ ...problem, at, subject: id });
      this.incomplete.add(`the template of the nested stack ${address} was not read`);
      const skip = nestedStackSkip('Its template was not found, so its resources are known only from discovery.');
      return [{ ...resource, skip }, ...this.#undeclaredResources(placement, at)];
    }

    const { file } = stack.template;
    if (location.is === 'found' && location.byName) {
      this.run.findings.assume({ message: `The TemplateURL of ${address} holds ${file}.`, at, subject: id });
    }
    this.units.push({
      id,
      deployment,
      address,
      name,
      parent: parent.unitId,
      definition: file,
      definitionName: path.posix.basename(file).replace(/(\.(nested|template|processed|cfn))*\.[^.]+$/i, ''),
      at,
      loop: resource.loop,
      loops: switchesIn(stack),
      inputs: stack.inputs(),
      outputs: stack.outputsRead,
    });
    const skip = nestedStackSkip(`Its resources, from ${file}, are listed under ${address}/.`);
    const contents = this.resourcesOf(stack);
    const { exists } = resource;
    // What is inside a stack that was never deployed is not deployed either.
    const inner =
      exists.is === 'unknown'
        ? contents.map((item) => (item.exists.is === 'bool' ? { ...item, exists } : item))
        : contents;
    return [{ ...resource, skip }, ...inner];
  }

  #undeclaredResources(placement: Placement, at: Span, declared?: ReadonlyMap<string, Declaration>): Resource[] {
    return [...(placement.deployed?.resources ?? [])].flatMap(([logicalId, listed]) => {
      if (declared?.has(logicalId) || listed.physicalId === undefined) return [];
      const resource = undeclaredResource(placement, logicalId, listed, at);
      if (listed.type !== NESTED_STACK || placement.nesting.length >= LIMITS.unitDepth) return [resource];

      const deployed = this.run.deployed.nested(listed.physicalId);
      const nesting = [...placement.nesting, logicalId];
      const inner = {
        ...placement,
        nesting,
        name: deployed.name,
        deployed,
        tags: () => deployed.tags ?? placement.tags(),
      };
      const skip = nestedStackSkip(`Its resources are listed under ${resource.address}/.`);
      this.incomplete.add(`the template of the nested stack ${resource.address} was not read`);
      return [{ ...resource, skip }, ...this.#undeclaredResources(inner, at)];
    });
  }
}

function locationProblem(location: Nested<Stack>['location'], address: string): Diagnostic {
  const remedy = 'Put the template in the scanned folder, at the path that ends its URL, or give a relative path.';
  if (location.is === 'ambiguous') {
    const message = `The template of the nested stack ${address} could be any of ${location.files.join(', ')}.`;
    return { severity: 'warning', code: 'ambiguous-template', message, remedy };
  }
  if (location.is === 'recursive') {
    const message = `The nested stack ${address} uses a template that it is already inside.`;
    return { severity: 'error', code: 'recursive-template', message, remedy: 'Correct its TemplateURL.' };
  }
  const message = `The template of the nested stack ${address} is not among the local files.`;
  return { severity: 'warning', code: 'missing-template', message, remedy };
}
