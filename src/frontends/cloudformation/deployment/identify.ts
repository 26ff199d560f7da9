import { addTo } from '../../../model/collections.js';
import type { Deployment } from '../../../model/deployment.js';
import { agree } from '../../../model/environment.js';
import { printableText } from '../../../model/value.js';
import type { Findings } from '../findings.js';
import type { Expansion } from '../source/declaration.js';
import { field } from '../source/syntax.js';
import { sectionOf, type Template } from '../source/template.js';
import { type DeployedStack, isOpenTo } from './deployed-stack.js';
import type { Target } from './target.js';

/** A deployment of a top-level template, and all that may tell which stack it is. */
export interface Claim {
  readonly deployment: Deployment;
  readonly template: Template;
  /** Asked for only if there is a deployed stack to compare it with. */
  expansion(): Expansion;
  /** From CDK or samconfig, and the settings; `name` is the template's own. */
  readonly target: Target;
  /** From `--stack` or a parameter file, which may have been meant for another template. */
  readonly requestedName: string | undefined;
  /** The stacks in its `describe-stacks` parameter files. */
  readonly described: readonly DeployedStack[];
}

export interface Identity {
  readonly name: string | undefined;
  readonly deployed: DeployedStack | undefined;
}

/** Decides which stack each template is. Where two answers are possible it warns, and gives neither. */
export function identify(claims: readonly Claim[], saved: readonly DeployedStack[], findings: Findings): Identity[] {
  const topLevel = saved.filter((stack) => !stack.isNested);
  const names = grantNames(claims, saved, findings);
  const taken = new Set(names.values());

  const candidates = new Map(
    claims.map((claim) => {
      const name = names.get(claim);
      const pool = (name === undefined ? topLevel : saved).filter((stack) => isReachable(claim, stack));
      if (name !== undefined) return [claim, pool.filter((stack) => stack.name === name)];
      return [claim, pool.filter((stack) => !taken.has(stack.name) && fits(claim, stack))];
    }),
  );
  const suitors = groupClaims(claims, (claim) => (names.get(claim) ? undefined : candidates.get(claim)?.[0]));

  return claims.map((claim) => {
    const name = names.get(claim);
    const { file, at } = claim.template;
    const [stack, ...others] = candidates.get(claim) ?? [];
    const rivals = (stack && suitors.get(stack)) ?? [];
    if (stack && others.length > 0) {
      const listed = [stack, ...others].map(({ name, region }) => (region ? `${name} (${region})` : name)).join(', ');
      findings.report({ ...AMBIGUOUS, message: `${file} fits several deployed stacks: ${listed}.`, at });
    } else if (stack && rivals.length > 1) {
      const message = `The deployed stack ${stack.name} fits several templates: ${filesOf(rivals)}.`;
      findings.report({ ...AMBIGUOUS, message, at: rivals[0]?.template.at });
    } else if (stack) {
      if (!name) findings.assume({ message: `${file} is the stack ${stack.name}, the only one that fits it.`, at });
      return { name: stack.name, deployed: stack };
    }
    return { name, deployed: undefined };
  });
}

const AMBIGUOUS = {
  severity: 'warning',
  code: 'ambiguous-stack',
  remedy: 'Give each template its stack and region in ack-adopt.yaml, or scan one template with --stack and --region.',
} as const;

/** One name cannot belong to several templates in one account and region. */
function grantNames(
  claims: readonly Claim[],
  saved: readonly DeployedStack[],
  findings: Findings,
): Map<Claim, string | undefined> {
  const names = new Map(claims.map((claim) => [claim, claim.target.name]));
  const requests = groupClaims(claims, (claim) => {
    const name = requestOf(claim);
    return name && JSON.stringify([name, claim.target.region, claim.target.account]);
  });
  const ownNames = new Set(names.values());
  for (const rivals of requests.values()) {
    const name = rivals[0] && requestOf(rivals[0]);
    if (ownNames.has(name)) continue;
    const namesakes = saved.filter((stack) => stack.name === name);
    const fitting = rivals.filter((claim) => namesakes.some((stack) => fits(claim, stack)));
    const [owner, second] = rivals.length === 1 ? rivals : fitting;
    if (owner && !second) {
      names.set(owner, name);
    } else {
      const message = `The stack name ${name} cannot belong to all of ${filesOf(rivals)}, so it was not used.`;
      findings.report({ ...AMBIGUOUS, message, at: rivals[0]?.template.at });
    }
  }
  return names;
}

function requestOf({ requestedName, described }: Claim): string | undefined {
  const [only, second] = described.filter((stack) => !stack.isNested);
  return requestedName ?? (second ? undefined : only?.name);
}

function isReachable({ target }: Claim, stack: DeployedStack): boolean {
  return agree(target.region, stack.region) && isOpenTo(stack, target.account);
}

/** By logical ids and types. A stack that the user handed in without its resources is judged by its parameters. */
function fits({ template, expansion, described }: Claim, stack: DeployedStack): boolean {
  const { resources } = stack;
  if (!resources) {
    const declared = sectionOf(template, 'Parameters');
    const isSame =
      declared.size === stack.parameters.size && [...declared.keys()].every((key) => stack.parameters.has(key));
    return described.includes(stack) && isSame;
  }

  const { declarations, gaps } = expansion();
  let shared = 0;
  for (const { logicalId, type, body } of declarations.values()) {
    const found = resources.get(logicalId);
    const isRewritten = !isDeployedAsWritten(type);
    if (found && found.type !== type && !isRewritten) return false;
    if (!found && !isRewritten && stack.isListedWhole && !printableText(field(body, 'Condition'))) return false;
    if (found) shared += 1;
  }
  return shared > 0 && (shared === resources.size || gaps.length > 0);
}

/** A macro's own types are in no stack's resource list. */
export function isDeployedAsWritten(type: string): boolean {
  return !/^(AWS::Serverless::|Rain::|Fn::)|::MODULE$/.test(type);
}

function filesOf(claims: readonly Claim[]): string {
  const files = claims.slice(0, 10).map(({ template }) => template.file);
  return files.join(', ') + (claims.length > files.length ? ` and ${claims.length - files.length} more` : '');
}

/** Claims with no key are in no group. */
function groupClaims<K>(claims: readonly Claim[], keyOf: (claim: Claim) => K | undefined): Map<K, Claim[]> {
  const groups = new Map<K, Claim[]>();
  for (const claim of claims) {
    const key = keyOf(claim);
    if (key !== undefined) addTo(groups, key, claim);
  }
  return groups;
}
