import { accountValue, regionValue } from '../../model/environment.js';
import { combineEstates, type Estate, type EvaluatedDeployment } from '../../model/estate.js';
import { fromJson } from '../../model/json.js';
import { LIMITS } from '../../model/limits.js';
import { boolValue } from '../../model/value.js';
import type { FrontendInput } from '../frontend.js';
import { CdkApps } from './deployment/cdk.js';
import { DeployedStacks } from './deployment/deployed-stacks.js';
import { type Claim, type Identity, identify } from './deployment/identify.js';
import { readParameterFile } from './deployment/parameter-file.js';
import { readSamconfig } from './deployment/samconfig.js';
import { mergeTargets } from './deployment/target.js';
import { reportUnusedParameters } from './deployment/unused-parameters.js';
import { Exports } from './evaluate/exports.js';
import type { StackRun } from './evaluate/nesting.js';
import { Stack } from './evaluate/stack.js';
import { Findings, overLimit } from './findings.js';
import { inventoryOf } from './inventory/inventory.js';
import { Library } from './source/library.js';
import type { Template } from './source/template.js';

type Request = Omit<Claim, 'expansion'>;

export async function readStacks(input: FrontendInput, texts: ReadonlyMap<string, string>): Promise<Estate> {
  const { workspace, discovery } = input;
  const findings = new Findings();
  const library = new Library(workspace, texts, findings);
  const deployed = new DeployedStacks(discovery);
  const cdk = new CdkApps(workspace, library.templates, findings);
  const run: StackRun = { discovery, findings, library, deployed, cdk, exports: new Exports(deployed) };

  const claims = topLevelClaims(input, run);
  const identities = identify(claims, deployed.all(), findings);
  const stacks = claims.map((claim, index) => topLevelStack(run, claim, identities[index]));
  const trees = new Map(stacks.map((stack) => [stack, findings.attempt(stack.template.file, () => openTree(stack))]));
  for (const stack of [...trees.values()].flat()) stack?.forget();

  const estates: Estate[] = [];
  for (const [stack, tree] of trees) {
    await input.startRoot(stack.template.file);
    const inventory = tree && findings.attempt(stack.template.file, () => inventoryOf(stack));
    estates.push(inventory ?? { ...combineEstates([]), deployments: [unreadRoot(stack)] });
  }
  const { diagnostics, assumptions, lookups } = findings;
  return { ...combineEstates(estates), diagnostics, assumptions, lookups };
}

/** Which template calls which can depend on parameters, so each is first tried as a stack, with nothing reported. */
function topLevelClaims(input: FrontendInput, run: StackRun): Claim[] {
  const trial = { ...run, findings: new Findings(), exports: new Exports(run.deployed) };
  const tried = run.library.templates.map((template) => {
    const stack = topLevelStack(trial, requestFor(input, trial, template));
    const calls = trial.findings.attempt(template.file, () => templatesBelow(stack));
    const expansion = trial.findings.attempt(template.file, () => stack.expansion);
    return {
      template,
      calls: calls ?? new Set<Template>(),
      expansion: expansion ?? { declarations: new Map(), gaps: [] },
    };
  });

  const called = new Set(tried.flatMap(({ calls }) => [...calls]));
  const reached = new Set(tried.flatMap(({ template, calls }) => (called.has(template) ? [] : [...calls])));
  const requests = tried.flatMap(({ template, calls, expansion }) => {
    if (reached.has(template)) return [];
    // Of templates that only call each other, the first stands for all.
    for (const callee of calls) reached.add(callee);
    if (run.cdk.isLeftOver(template.file)) {
      const message = `${template.file} is not in its cloud assembly's manifest, so it was not read.`;
      run.findings.report({ severity: 'note', code: 'left-over-template', message, at: template.at });
      return [];
    }
    return [{ ...requestFor(input, run, template), expansion }];
  });
  const roots = requests.map(({ template }) => template);
  reportUnusedParameters(input, roots, run.findings);
  return requests;
}

function templatesBelow(top: Stack): Set<Template> {
  const templates = new Set<Template>();
  const stacks = [top];
  for (const stack of stacks) {
    for (const child of stack.children()) {
      if (!templates.has(child.template)) stacks.push(child);
      templates.add(child.template);
    }
  }
  return templates;
}

function requestFor({ workspace, settingsFor }: FrontendInput, run: StackRun, template: Template): Request {
  const { findings } = run;
  const { region, account, stack, variables, parameterFiles } = settingsFor(template.file);
  const cdk = run.cdk.targetOf(template.file);
  const sam = cdk ? undefined : readSamconfig(workspace, template.file, stack, findings);
  const files = parameterFiles.flatMap(
    (file) => findings.attempt(file, () => readParameterFile(workspace, file)) ?? [],
  );
  const parameters = new Map(
    variables.flatMap((variable) => ('name' in variable ? [[variable.name, fromJson(variable.value)] as const] : [])),
  );
  return {
    template,
    target: { ...mergeTargets([sam, { region, account }, cdk, ...files, { parameters }]), name: (cdk ?? sam)?.name },
    requestedName: stack ?? mergeTargets(files).name,
    described: files.flatMap(({ stacks }) => stacks.flatMap((entry) => run.deployed.describe(entry, undefined) ?? [])),
  };
}

function topLevelStack(run: StackRun, { template, target }: Request, identity?: Identity): Stack {
  const deployed = identity?.deployed;
  return new Stack(run, template, {
    root: template.file,
    nesting: [],
    ancestors: [],
    environment: {
      region: regionValue(target.region ?? deployed?.region),
      account: accountValue(target.account ?? deployed?.account),
    },
    name: identity?.name,
    deployed,
    given: (name) => target.parameters?.get(name),
    tags: () => deployed?.tags ?? target.tags,
    exists: () => boolValue(true),
  });
}

/** Finds every nested stack and registers the exports, so that any stack can import from any other. */
function openTree(top: Stack): Stack[] {
  const stacks: Stack[] = [];
  let instances = 0;

  function open(stack: Stack): void {
    instances += stack.expansion.declarations.size;
    if (instances > LIMITS.instancesPerRoot) {
      throw overLimit(`has more resources than the limit of ${LIMITS.instancesPerRoot}`, top.template.at);
    }
    if (stack.placement.nesting.length > LIMITS.unitDepth) {
      throw overLimit(`nests stacks deeper than the limit of ${LIMITS.unitDepth}`, top.template.at);
    }
    stacks.push(stack);
    for (const child of stack.children()) open(child);
  }

  open(top);
  for (const exported of stacks.flatMap((stack) => stack.exports())) top.run.exports.add(exported);
  return stacks;
}

function unreadRoot({ template: { file }, placement }: Stack): EvaluatedDeployment {
  const incomplete = [`${file} could not be evaluated`];
  return { id: file, flavour: 'cloudformation', files: [file], stack: placement.name, stateFiles: [], incomplete };
}
