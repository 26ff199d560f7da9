import { expect, test } from 'vitest';
import { decodeJsonText } from '../../src/frontends/terraform/functions/json.js';
import type { Value } from '../../src/model/value.js';
import { project } from '../support/project.js';
import { ANSWERS_FILE, answersText, REFUSED, readAnswers, spell } from '../terraform/functions/answers.js';
import { terraform, terraformApply } from './support/index.js';

const PROVIDERS = 'terraform {\n  required_providers {\n    aws = { source = "hashicorp/aws" }\n  }\n}\n';

/** JSON does not tell a list from a set or a tuple, but the type that Terraform prints beside it does. */
function withType(value: Value, type): Value {
  const [kind, inner] = type;
  const innerType = (key) => (kind === 'tuple' || kind === 'object' ? inner[key] : inner);
  if (value.is === 'list') {
    const items = value.items.map((item, index) => withType(item, innerType(index)));
    return { is: 'list', items, collection: kind === 'tuple' ? undefined : kind };
  }
  if (value.is !== 'map') return value;
  const entries = new Map(Array.from(value.entries, ([key, child]) => [key, withType(child, innerType(key))]));
  return { is: 'map', entries, collection: kind === 'object' ? undefined : kind };
}

test('Terraform gives the recorded answers', async () => {
  const expressions = readAnswers().map(({ expression }) => expression);
  // One run asks them all: an answer is a tuple of one item, and a refusal an empty one.
  const outputs = expressions.map(
    (expression, index) => `
      locals {
        e${index} = try([${expression}\n], [])
      }
      output "e${index}" {
        value     = { typed = local.e${index}, exact = jsonencode(local.e${index}) }
        sensitive = true
      }`,
  );
  const folder = project({ 'main.tf': PROVIDERS + outputs.join('') });
  await terraformApply(folder);
  const printed = JSON.parse(await terraform(folder, 'output', '-json'));

  const answers = expressions.map((expression, index) => {
    const { value, type } = printed[`e${index}`];
    const result = withType(decodeJsonText(value.exact), type[1].typed);
    const [answer] = result.is === 'list' ? result.items : [];
    return { expression, answer: answer ? spell(answer) : REFUSED };
  });
  await expect(answersText(answers)).toMatchFileSnapshot(ANSWERS_FILE);
});
