import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { KINDS } from '../../../src/kinds/index.js';
import { omissionClasses, tagsPathOf, unreadFields, withheldPaths } from '../../../src/mapping/fields.js';
import { mapAttributes } from '../../../src/mapping/map-attributes.js';
import { fromJson } from '../../../src/model/json.js';
import { stringValue } from '../../../src/model/value.js';
import { actionsFor } from '../../../src/render/discover/policy.js';
import { operationOf, readCalls, stepsOfReads } from '../../../src/render/discover/words.js';
import { run } from '../support/index.js';
import { absentAttributes, coverageOf, sampleAt, search, unreachedPaths } from './samples.js';

const TOOLS = process.env.ACK_LAB_TOOLS;
const IAM_SERVICES = `${TOOLS}/env/lib/python3.12/site-packages/cfnlint/data/AdditionalSpecs/Policies.json`;
const iamServices = JSON.parse(readFileSync(IAM_SERVICES, 'utf8'));

const scriptCalls = (kind) => [...kind.live.find.map(({ call }) => call), ...readCalls(kind)];
const allCalls = (kind) => [...scriptCalls(kind), ...(kind.live.lookups ?? [])];

let models = {};
beforeAll(async () => {
  const input = JSON.stringify([...new Set(KINDS.flatMap(allCalls).map(operationOf))]);
  const script = fileURLToPath(new URL('describe_calls.py', import.meta.url));
  const { stdout, stderr, status } = await run(`${TOOLS}/cli/bin/python`, [script], { input });
  expect(status, stderr).toBe(0);
  models = JSON.parse(stdout);
});

function callProblems(call: string): string[] {
  const model = models[operationOf(call)];
  if (!model) return ['the AWS CLI has no such operation'];
  const given = call
    .split(/ (?=--)/)
    .slice(1)
    .map((part) => part.split(' '));
  const required = Object.keys(model.flags).filter((flag) => model.flags[flag].required);
  return [
    ...required.filter((flag) => !given.some(([name]) => name === flag)).map((flag) => `${flag} is required`),
    ...given.flatMap(([flag, ...values]) => {
      if (['--query', '--output'].includes(flag)) return [];
      if (!model.flags[flag]) return [`there is no ${flag}`];
      return values.flatMap((value) => valueProblems(model.flags[flag], value));
    }),
  ];
}

function valueProblems({ choices, documented }, value: string): string[] {
  const filter = /^(?:Name|Key)=([^,]+),/.exec(value)?.[1];
  if (filter) {
    const isDocumented = documented.some((name) => name === filter || (/^tag(:|$)/.test(name) && /^tag:/.test(filter)));
    return isDocumented || documented.length === 0 ? [] : [`there is no filter ${filter}`];
  }
  return choices.length > 0 && !value.includes('{') && !choices.includes(value) ? [`${value} is no valid value`] : [];
}

function scriptProblems(call: string): string[] {
  const unknownActions = actionsFor(call).filter((action) => {
    const [service, name] = action.toLowerCase().split(':');
    return !iamServices[service]?.Actions[name];
  });
  return [
    ...unknownActions.map((action) => `IAM has no action ${action}: correct it under "iam" in the service's index.ts`),
    ...(/ --(query|output|max-items)\b/.test(call) ? ['discover.sh needs the whole reply'] : []),
  ];
}

/** The attributes that the Kind's reads would give if AWS set every member. */
function fullAttributes(kind, problems: string[]) {
  function found(call: string, expression, sample = models[operationOf(call)]?.reply ?? {}) {
    const result = search(sample, expression);
    problems.push(...result.missing.map((name) => `${call}: the reply has no ${name}, in ${expression}`));
    return result.found;
  }
  for (const { call, each } of [...kind.live.find, ...stepsOfReads(kind)]) {
    const values = [found(call, each)].flat();
    if (values.some((value) => value && typeof value === 'object')) problems.push(`${call}: ${each} is not text`);
  }
  const parts = kind.live.reads.map(({ call, pick, where, as, forEach, digest, errors = {} }) => {
    for (const path of [digest, ...Object.values(errors)].filter(Boolean)) found(call, path);
    const picked = found(call, pick);
    const one = where ? [picked].flat()[0] : picked;
    for (const path of Object.keys(where ?? {})) found(call, path, one);
    const result = forEach ? [one] : one;
    return as ? { [as]: result } : result;
  });
  return Object.assign({}, ...parts);
}

function mappedFields(kind, attributes): string[] {
  const some = () => stringValue('1');
  const host = { layer: 'live', resolve: (value) => value, text: some, own: some, typeOf: () => undefined };
  const { rules = {}, tags = 'Tags' } = kind.live;
  const mapped = mapAttributes({ kind, attributes: fromJson(attributes), rules, host, tags: { attribute: tags } });
  return [...mapped.attributesByField.keys(), ...mapped.fields.keys()];
}

/** Members that tell of an error, and stand in for nothing that a spec has; or for which a rule looks. */
const HARMLESS_ERRORS =
  /^(Configuration\.RuntimeVersionConfig\.Error|VpcEndpoints\.LastError|FlowLogs\.DeliverLogsErrorMessage|FilterCriteriaError|DataCatalog\.Error|ResolverQueryLogConfigAssociations\.Error(Message)?|BisectBatchOnFunctionError)$/;

function errorMembers(sample, path: string[] = []): string[] {
  if (Array.isArray(sample)) return errorMembers(sample[0], path);
  return Object.entries(typeof sample === 'object' ? (sample ?? {}) : {}).flatMap(([name, member]) =>
    /(Error(Message)?|Exception)$/.test(name) ? [...path, name].join('.') : errorMembers(member, [...path, name]),
  );
}

function undeclaredErrors({ live: { reads } }): string[] {
  const declared = reads.flatMap(({ errors = {} }) => Object.values(errors));
  return reads
    .flatMap(({ call }) => errorMembers(models[operationOf(call)]?.reply))
    .filter((path) => !declared.includes(path) && !HARMLESS_ERRORS.test(path))
    .map((path) => `a reply may have ${path} in place of something: name it in the read's errors`);
}

test.each(KINDS.map((kind) => [kind.id, kind]))('%s agrees with the API model', (_, kind) => {
  const { live, facts, crd } = kind;
  const problems = [
    ...undeclaredErrors(kind),
    ...allCalls(kind).flatMap((call) => callProblems(call).map((problem) => `${call}: ${problem}`)),
    ...scriptCalls(kind).flatMap((call) => scriptProblems(call).map((problem) => `${call}: ${problem}`)),
  ];
  const attributes = fullAttributes(kind, problems);
  const named = [
    ...Object.values(facts).flatMap((fact) => fact.live ?? []),
    ...[live.tags, kind.awsOwned?.live].filter(Boolean),
  ];
  const absent = [
    ...absentAttributes(live.rules, attributes),
    ...named.filter((path) => sampleAt(attributes, path) === undefined),
  ];
  problems.push(...absent.map((attribute) => `no read gives the attribute ${attribute}`));

  const reached = [
    ...mappedFields(kind, attributes),
    ...Object.values(facts).flatMap((fact) => (fact.live && fact.spec) || []),
    ...unreadFields(kind),
  ];
  for (const [field, omission] of omissionClasses(kind)) {
    if (reached.includes(field) || ['identity', 'ignored', 'withheld'].includes(omission)) continue;
    problems.push(`nothing in the replies reaches ${field}: give it a rule, or declare it unread`);
  }

  const { whole } = coverageOf(attributes, live.rules, crd.spec);
  const exempt = [...whole, ...withheldPaths(kind).keys(), tagsPathOf(kind)].filter(Boolean);
  const nested = unreachedPaths(crd.spec, exempt).filter((path) => path.includes('.'));
  if (nested.length > 0) console.info(`${kind.id}: nested fields that no reply reaches: ${nested.join(', ')}`);

  expect([...new Set(problems)]).toEqual([]);
});
