import { rootModuleOf } from '../../frontends/terraform/evaluate.js';
import type { ModuleInstance } from '../../frontends/terraform/module-instance.js';
import { groupBy } from '../../model/collections.js';
import { InputError } from '../../model/diagnostic.js';
import { type EvaluatedDeployment, idOf, type Resource, type Unit } from '../../model/estate.js';
import type { Entry } from '../../plan/plan.js';
import type { Source } from '../handover.js';
import type { FileEdit } from '../patch/edit.js';
import type { Repository } from '../patch/repository.js';
import type { Release } from '../release.js';
import { Obstacle } from './code-file.js';
import { Departures } from './departures.js';
import { Draft } from './draft.js';
import { fileEditsOf, markOf } from './file-edits.js';
import { Literals } from './literal.js';
import { SecretLines } from './secret-lines.js';
import { Selection } from './selection.js';
import { Sharing } from './sharing.js';

/** What lets go of the promoted resources of one root, in all its deployments. */
export interface RootPatch {
  /** Empty if nothing can leave. */
  readonly edits: readonly FileEdit[];
  /** A line of `released.tf` that only this patch adds. */
  readonly mark: string;
  readonly leaving: readonly Resource[];
  readonly leftOut: ReadonlyMap<Resource, string>;
  /** The modules that it copies. */
  readonly copies: readonly { readonly from: string; readonly to: string }[];
}

type Changes = Pick<RootPatch, 'edits' | 'mark' | 'copies'>;

const NO_CHANGES: Changes = { edits: [], mark: '', copies: [] };

/** Makes the patches of an estate's Terraform roots. */
export class RootPatches {
  readonly #repository: Repository;
  readonly #source: Source;
  readonly #deployments: ReadonlyMap<string, readonly EvaluatedDeployment[]>;
  readonly #entries: ReadonlyMap<string, readonly Entry[]>;
  readonly #units: ReadonlyMap<string, readonly Unit[]>;
  readonly #sharing: Sharing;

  constructor(source: Source, repository: Repository) {
    const { estate, entries } = source.plan;
    const deployments = estate.deployments.filter(({ flavour }) => flavour === 'terraform');
    const addressable = new Set(estate.resources);
    this.#source = source;
    this.#repository = repository;
    this.#deployments = groupBy(deployments, ({ root }) => root);
    this.#entries = groupBy(
      entries.filter(({ resource }) => addressable.has(resource)),
      ({ resource }) => resource.deployment,
    );
    this.#units = groupBy(estate.units, ({ deployment }) => deployment);
    this.#sharing = new Sharing(deployments, source.workspace, repository);
  }

  /** `releases` are all those of the root. */
  of(root: string, releases: readonly Release[]): RootPatch {
    const deployments = this.#deployments.get(root) ?? [];
    // Until a release is applied, the state still has what the code has let go of.
    const entries = deployments.flatMap(({ id, releases: hasLetGo }) =>
      (this.#entries.get(id) ?? []).filter(({ resource }) => resource.attributes || !hasLetGo?.(resource.address)),
    );
    const present = new Set(entries.map(({ resource }) => resource));
    const promoted = releases.flatMap((release) => release.promoted).filter((resource) => present.has(resource));
    const selection = new Selection(promoted, entries);
    const stateOnly = [...present].filter(({ attributes }) => !attributes);
    selection.leaveOut(
      stateOnly.map(({ id }) => id),
      'Only the state has it, so the next apply destroys it. Restore its code.',
    );

    let changes = NO_CHANGES;
    try {
      if (selection.leaving.size > 0) changes = this.#change(deployments, [...present], selection);
    } catch (error) {
      if (!(error instanceof Obstacle || error instanceof InputError)) throw error;
      selection.leaveOut([...selection.leaving.keys()], error.message);
    }
    return { ...changes, leaving: [...selection.leaving.values()], leftOut: selection.leftOut };
  }

  #change(deployments: readonly EvaluatedDeployment[], resources: readonly Resource[], selection: Selection): Changes {
    const { plan, workspace } = this.#source;
    const repository = this.#repository;
    const instances = deployments.map((deployment) => this.#rootOf(deployment));
    const [first] = instances;
    const obstacle = this.#sharing.whyUnlisted(instances.map(({ site }) => site.run));
    if (obstacle || !first) throw new Obstacle(obstacle);

    const root = { address: '', config: first.source.config, instances };
    const literals = new Literals(new Map(selection.leaving), (value) => plan.resolve(value));
    const stateOnly = new Set(resources.filter(({ attributes }) => !attributes).flatMap(modulesAround));
    while (selection.leaving.size > 0) {
      const { decisions } = selection;
      const departures = new Departures(selection, stateOnly);
      const input = { run: first.site.run, selection, departures, literals, sharing: this.#sharing, repository };
      const draft = new Draft(root, input);
      if (selection.decisions > decisions) continue;

      const units = deployments.flatMap(({ id }) => this.#units.get(id) ?? []);
      const variables = instances.flatMap((one) => [...root.config.variables.keys()].map((name) => one.variable(name)));
      const secrets = new SecretLines(resources, units, variables);
      const edits = fileEditsOf(draft, { workspace, repository, secrets });
      return { edits, mark: markOf(draft), copies: draft.placed.filter(({ as }) => as === 'copy') };
    }
    return NO_CHANGES;
  }

  #rootOf(deployment: EvaluatedDeployment): ModuleInstance {
    const { id, root, unreadInputs } = deployment;
    const module = rootModuleOf(deployment);
    const diagnostics = [...(module?.site.run.diagnostics.values() ?? [])];
    if (!module || unreadInputs?.length || diagnostics.some(({ severity }) => severity === 'error')) {
      throw new Obstacle(`The deployment ${id} has errors. Correct them first.`);
    }
    if (root.split('/').includes('.terragrunt-stack')) {
      throw new Obstacle(
        'A Terragrunt stack generates this unit, and would overwrite a patch. Edit its template by hand.',
      );
    }
    return module;
  }
}

/** The ids of the module instances in a resource's address, among others. */
function modulesAround({ deployment, address }: Resource): string[] {
  return Array.from(address.matchAll(/\./g), ({ index }) => idOf(deployment, address.slice(0, index)));
}
