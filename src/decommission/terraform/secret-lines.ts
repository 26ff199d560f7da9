import { isSecretAttribute, withEvidentSecrets } from '../../eval/secrets.js';
import { isFlagSet } from '../../frontends/terraform/config/module.js';
import { expressionsIn } from '../../frontends/terraform/syntax/references.js';
import type { Body, Expression } from '../../frontends/terraform/syntax/tree.js';
import type { Resource, Unit } from '../../model/estate.js';
import { childrenOf, isScalar, scalarText, type Value } from '../../model/value.js';
import { Lines } from '../../text/lines.js';

const WORD = 'passw|passphrase|secret|token|credential|private_?key|access_?key|api_?key';
/** A comment that speaks of a secret, text under such a name, and a URL with a password or a key in it. */
const TELLTALE = new RegExp(
  `(#|//|/\\*).*(${WORD})|(${WORD})\\w*\\\\?"?\\s*[=:]\\s*(\\\\?"|<<|[\\w-]+\\s*$)|://[^/\\s"]+@|[?&]\\w*(${WORD}|key|sig)\\w*=|PRIVATE KEY`,
  'i',
);
const SECRET_NAME = new RegExp(WORD, 'i');
/** A shorter text is a part of too many others. */
const SHORTEST_PART = 6;
const LONGEST_SEARCHED = 2000;

/** Finds the lines of a root's code that may hold a secret. A false alarm costs only a hunk's legibility. */
export class SecretLines {
  readonly #secrets = new Set<string>();

  /** `others` are further values of the root, such as its variables. */
  constructor(resources: readonly Resource[], units: readonly Unit[], others: readonly (Value | undefined)[]) {
    for (const { type, attributes, inheritedTags } of resources) {
      this.#collect(attributes && withEvidentSecrets(type, attributes));
      this.#collect(inheritedTags);
    }
    for (const { inputs } of units) for (const { value } of inputs.values()) this.#collect(value);
    for (const value of others) this.#collect(value);
  }

  in(text: string, body: Body): Set<number> {
    const found = new Set(text.split('\n').flatMap((line, index) => (this.#isSuspect(line) ? index + 1 : [])));
    const lines = new Lines(text);
    const search = ({ attributes, blocks }: Body, isSensitive: boolean): void => {
      for (const [name, { expression, at, end = 0 }] of attributes) {
        const isNamed = isSecretAttribute('', name) || (isSensitive && (name === 'default' || name === 'value'));
        if (!this.#holdsSecret(expression, isNamed)) continue;
        for (let line = at.line; line <= lines.lineAt(end); line++) found.add(line);
      }
      for (const block of blocks) {
        const isSecretVariable = block.type === 'variable' && SECRET_NAME.test(block.labels[0] ?? '');
        search(block.body, isSecretVariable || isFlagSet(block, 'sensitive') || isFlagSet(block, 'ephemeral'));
      }
    };
    search(body, false);
    return found;
  }

  #isSuspect(line: string): boolean {
    return line.length > LONGEST_SEARCHED || TELLTALE.test(line);
  }

  #holdsSecret(expression: Expression, isNamed: boolean): boolean {
    const parts = expressionsIn(expression);
    const texts = parts.flatMap((part) =>
      part.is === 'literal' && isScalar(part.value) && part.value.is !== 'bool' ? scalarText(part.value) : [],
    );
    const isMarked = isNamed || parts.some((part) => part.is === 'call' && part.name === 'sensitive');
    return texts.some((text) => (isMarked ? text !== '' : this.#isPartOfSecret(text)));
  }

  #isPartOfSecret(text: string): boolean {
    if (text.length < SHORTEST_PART) return this.#secrets.has(text);
    for (const secret of this.#secrets) {
      if (secret.includes(text) || (secret.length >= SHORTEST_PART && text.includes(secret))) return true;
    }
    return false;
  }

  #collect(value: Value | undefined, isInSecret = false): void {
    if (!value) return;
    const isSecret = isInSecret || value.secret === true;
    if (isSecret && isScalar(value) && scalarText(value) !== '') this.#secrets.add(scalarText(value));
    // What is known of a secret may wait beside what is not.
    const parts = value.is === 'unknown' ? (isSecret && value.pending?.args) || [] : childrenOf(value);
    for (const part of parts) this.#collect(part, isSecret);
  }
}
