import { expect, it } from 'vitest';
import { KINDS } from '../../src/kinds/index.js';
import { convert } from '../../src/mapping/index.js';
import { mapLive } from '../../src/mapping/map-resource.js';
import { describeFailure } from '../../src/model/internal-error.js';
import { fromJson } from '../../src/model/json.js';

/** What a user is told when a function's reply goes through these rules. */
function failureOf(rules): string | undefined {
  const kind = KINDS.find(({ id }) => id === 'lambda/Function');
  const host = { layer: 'live', resolve: (value) => value };
  try {
    mapLive({ ...kind, live: { ...kind.live, rules } }, fromJson({ Role: 'hunter2' }), host);
  } catch (error) {
    return describeFailure(error);
  }
}

it('names a rule whose field the CRD lacks', () => {
  expect(failureOf({ Role: 'rolle' })).toBe('The rule for "Role" names "rolle", which the CRD lacks');
});

it("does not quote a key that a rule wrote, which may be the user's", () => {
  const rules = { Role: convert('vpcConfig', (role) => new Map([[role.string(), 'x']])) };
  expect(failureOf(rules)).toBe('A rule wrote a field that the CRD lacks');
});
