import { groupBy } from '../../model/collections.js';
import type { Deployment } from '../../model/deployment.js';
import { combineEstates, type Estate } from '../../model/estate.js';
import { InternalError } from '../../model/internal-error.js';
import type { Span } from '../../model/span.js';
import { type UnknownValue, unknownValue, type Value } from '../../model/value.js';
import { reconciled } from '../recorded-output.js';
import { Evaluation } from './evaluate.js';
import { lazyObject } from './expression/lazy.js';
import type { DeploymentRun, Peers } from './run.js';
import { stateLocationOf } from './state/location.js';

/** One deployment asking another for an output. */
interface Read {
  readonly reader: string;
  readonly at: Span;
}

/** The Terraform deployments of a run. Outputs are evaluated one by one on demand, so no order has to be worked out. */
export class Evaluations implements Peers {
  readonly deployments: readonly Deployment[];
  readonly #start: (deployment: Deployment, peers: Peers) => DeploymentRun;
  readonly #evaluations = new Map<string, Evaluation>();
  readonly #estates = new Map<string, Estate>();
  readonly #producers = new Set<string>();
  readonly #underWay: Read[] = [];
  #locations: ReadonlyMap<string | undefined, readonly Deployment[]> | undefined;

  constructor(deployments: readonly Deployment[], start: (deployment: Deployment, peers: Peers) => DeploymentRun) {
    this.deployments = deployments;
    this.#start = start;
  }

  evaluate(id: string): Estate {
    const estate = this.#evaluation(id).evaluate();
    this.#estates.set(id, estate);
    return estate;
  }

  /** Everything that was evaluated, now that no more outputs will be read. */
  finish(): Estate {
    return combineEstates(
      Array.from(this.#estates, ([id, estate]) => (this.#producers.has(id) ? this.#evaluation(id).updated() : estate)),
    );
  }

  keepingStateAt(location: string): readonly string[] {
    this.#locations ??= groupBy(this.deployments, ({ id }) => stateLocationOf(this.#evaluation(id).run));
    return this.#locations.get(location)?.map(({ id }) => id) ?? [];
  }

  outputsOf(id: string, reader: DeploymentRun, at: Span): Value {
    const producer = this.#evaluation(id);
    this.#producers.add(id);
    const stored = producer.run.state?.outputs;
    const declared = producer.withRoot((root) => root.source.config.outputs);
    if (!declared) return unreadable(id, at);

    const read = (name: string): Value | undefined => {
      if (!declared.has(name)) return reconciled(undefined, stored?.get(name));
      this.#underWay.push({ reader: reader.deployment.id, at });
      try {
        const written = producer.withRoot((root) => root.output(name)) ?? unreadable(id, at);
        const value = reconciled(written, stored?.get(name));
        // Terraform keeps no null output in state, so a reader finds none.
        return value?.is === 'null' ? undefined : value;
      } finally {
        this.#underWay.pop();
      }
    };
    return lazyObject({ names: () => new Set([...declared.keys(), ...(stored?.keys() ?? [])]), read });
  }

  cycleThrough(run: DeploymentRun): UnknownValue | undefined {
    const { id } = run.deployment;
    const start = this.#underWay.findLastIndex(({ reader }) => reader === id);
    const at = this.#underWay[start]?.at;
    if (!at) return undefined;
    const circle = [...this.#underWay.slice(start).map(({ reader }) => reader), id].join(' → ');
    const message = `an output depends on itself, through the deployments ${circle}`;
    const remedy = 'Give each of them its state.';
    if (!run.state) {
      run.report({
        severity: 'warning',
        code: 'output-cycle',
        message: `A value is not known: ${message}.`,
        remedy,
        at,
      });
    }
    return unknownValue({ cause: 'lookup', message, remedy, at });
  }

  #evaluation(id: string): Evaluation {
    const known = this.#evaluations.get(id);
    if (known) return known;
    const deployment = this.deployments.find((candidate) => candidate.id === id);
    if (!deployment) throw new InternalError('A Terraform deployment was used before it was linked.');
    const evaluation = new Evaluation(this.#start(deployment, this));
    this.#evaluations.set(id, evaluation);
    return evaluation;
  }
}

function unreadable(id: string, at: Span): Value {
  const message = `the deployment ${id}, whose outputs it reads, could not be evaluated`;
  return unknownValue({ cause: 'lookup', message, remedy: `Correct the errors of ${id}.`, at });
}
