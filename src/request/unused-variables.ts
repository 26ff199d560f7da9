import { groupBy } from '../model/collections.js';
import type { Diagnostic } from '../model/diagnostic.js';
import type { EvaluatedDeployment } from '../model/estate.js';
import type { Span } from '../model/span.js';
import { isNearMiss } from '../text/nearest.js';
import type { Settings } from './settings.js';

/** A name that one deployment was given. `at` is absent for a flag. */
interface Given {
  readonly name: string;
  readonly at?: Span;
  readonly deployment: EvaluatedDeployment;
}

interface Mistyped {
  readonly error: Diagnostic;
  readonly meantFor: readonly EvaluatedDeployment[];
}

/** One flag or file may be given to many roots and be meant for one of them, so a name is unused only if none takes it. */
export function unusedVariables(
  settings: Settings,
  deployments: readonly EvaluatedDeployment[],
): { warnings: Diagnostic[]; mistyped: Mistyped[] } {
  const given = deployments.flatMap((deployment): Given[] => {
    const flags = settings
      .forDeployment(deployment.id)
      .variables.flatMap((source) => ('name' in source ? { name: source.name } : []));
    return [...flags, ...(deployment.variablesInFiles ?? [])].map((variable) => ({ ...variable, deployment }));
  });
  const unused = [...groupBy(given, ({ name, at }) => JSON.stringify([name, at?.file])).values()].filter(
    (alike) => !alike.some(({ name, deployment }) => deployment.takesVariable?.(name) ?? true),
  );
  return {
    warnings: unused.flatMap(([first]) => (first ? warningOf(first) : [])),
    mistyped: unused.flatMap(mistypedIn),
  };
}

function warningOf({ name, at, deployment }: Given): Diagnostic {
  const quoted = JSON.stringify(name);
  if (at && deployment.flavour === 'cloudformation') {
    const message = `${at.file} gives the parameter ${quoted}, which no template declares.`;
    return {
      severity: 'warning',
      code: 'unused-parameter',
      message,
      remedy: 'Spell it as the template does, or remove it.',
      at,
    };
  }
  const message = at
    ? `${at.file} gives the variable ${quoted}, which no root that reads it declares.`
    : `The variable ${quoted} is given, but no root takes one of that name.`;
  return {
    severity: 'warning',
    code: 'unused-variable',
    message,
    remedy: 'Spell it as the source does, or leave it out.',
    at,
  };
}

/** The default that stands in for a mistyped name may name another environment's resources. */
function mistypedIn(alike: readonly Given[]): Mistyped[] {
  const [first] = alike;
  if (!first) return [];
  const { name, at } = first;
  const byMeant = groupBy(
    alike.map(({ deployment }) => deployment),
    ({ defaulted }) => defaulted?.find((declared) => isNearMiss(name, declared)),
  );
  return [...byMeant].flatMap(([meant, meantFor]) => {
    if (meant === undefined) return [];
    const error: Diagnostic = {
      severity: 'error',
      code: 'mistyped-variable',
      message: `${JSON.stringify(name)}${at ? ` in ${at.file}` : ''} looks meant for ${JSON.stringify(meant)}, which takes its default instead.`,
      remedy: `Spell it ${meant}. If the default is what is deployed, remove it or give ${meant} too.`,
      at,
    };
    return { error, meantFor };
  });
}
