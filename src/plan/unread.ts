import { asClause, type BlockerKind, type UnreadPart } from '../model/blocker.js';
import { addTo, distinct } from '../model/collections.js';
import type { Diagnostic } from '../model/diagnostic.js';
import type { Estate, EvaluatedDeployment } from '../model/estate.js';
import { locatedMessage } from '../model/span.js';

/** The warnings that stand for resources which the inventory lacks, by their code. */
const HIDING: ReadonlyMap<string, BlockerKind> = new Map([
  ['ambiguous-template', 'template'],
  ['cdk-not-synthesized', 'template'],
  ['missing-template', 'template'],
  ['serverless-not-packaged', 'template'],
  ['unexpanded-macro', 'template'],
  ['stack-not-generated', 'module'],
  ['inventory-incomplete', 'state'],
  ['composite-not-rendered', 'state'],
  ['not-discovered', 'discovery'],
  ['listing-failed', 'error'],
]);

/** These errors leave their resource in the inventory, and hold it back there. */
const HIDE_NOTHING = new Set(['invalid-expression', 'invalid-identifier']);

/** The files that could not be read, and the code that is missing. */
export function unreadParts(estate: Estate, diagnostics: readonly Diagnostic[] = estate.diagnostics): UnreadPart[] {
  const owners = new Map<string, EvaluatedDeployment[]>();
  for (const deployment of estate.deployments) for (const file of deployment.files) addTo(owners, file, deployment);
  const reported = diagnostics.flatMap((diagnostic): UnreadPart[] => {
    const { severity, code, at, remedy = 'Correct it.' } = diagnostic;
    const kind = severity === 'error' && !HIDE_NOTHING.has(code) ? 'error' : HIDING.get(code);
    if (!kind || severity === 'note') return [];
    const file = at?.file ?? '.';
    const cause = asClause(locatedMessage(diagnostic));
    return (owners.get(file) ?? [{ id: file, root: file }]).map(({ id, root }) => ({
      deployment: id,
      root,
      kind,
      cause,
      remedy,
    }));
  });
  return distinct([...reported, ...estate.deployments.flatMap(({ missingModules = [] }) => missingModules)]);
}
