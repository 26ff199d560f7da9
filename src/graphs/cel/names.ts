import { split } from 'change-case';

const ACRONYMS = new Set(
  `acl alb api arn asg aws az cdn cidr db dhcp dlq dns ebs ec2 ecr ecs efs eks eip elb fifo http https iam id igw ip
  irsa kms lb msk nat nlb oidc rds s3 saml ses sg sns sqs sse ssl ssm tls url vpc vpn waf`.split(/\s+/),
);

/** What CEL cannot read as a field's name. */
const KEYWORDS = `true false null in as break const continue else for function if import let loop package namespace
  return var void while`.split(/\s+/);

/** kro's own words, CEL's types and libraries, and the variables of our comprehensions. */
const NOT_IDS = `apiVersion context dependency dependencies each externalRef externalRefs externalReference
  externalReferences graph graphengine instance item items kind kro metadata object resource resources
  resourcegraphdefinition resourceGraphDefinition root runtime schema self serviceAccountName spec status this variables
  vars version base64 bool bytes cel cidr double duration dyn hash int ip json list lists map optional random regex
  semver string strings timestamp type uint url k m tags perItem`.split(/\s+/);

const PLURALS: readonly (readonly [RegExp, string])[] = [
  [/(?<![aeou])y$/, 'ies'],
  [/(?<=[lr])f$|fe$/, 'ves'],
  [/ium$/, 'ia'],
  [/^index$/, 'indices'],
  [/(?<=us|ch|sh|ss|x|^alias|(?<![ilto]|an)o)$/, 'es'],
  [/(?<=s|ia|ata)$/, ''],
];

export type Words = readonly string[];

/** `QueueWithDLQ` */
export function pascalName(words: Words): string {
  return plainWords(words).map(capitalised).join('');
}

/** `dlqQueueURL`. It always starts with a letter. */
export function camelName(words: Words): string {
  const [first = 'value', ...rest] = plainWords(words);
  const name = `${first.toLowerCase()}${rest.map(capitalised).join('')}`;
  return /^\d/.test(name) ? `n${name}` : name;
}

/** `queue` and `queueURL` give `queueURL`: where one name ends as the next begins, the words are said once. */
export function joinedName(first: Words, second: Words): string {
  const [head, tail] = [plainWords(first), plainWords(second)];
  const spelt = (words: Words): string => words.join(' ').toLowerCase();
  let overlap = Math.min(head.length, tail.length);
  while (overlap > 0 && spelt(head.slice(-overlap)) !== spelt(tail.slice(0, overlap))) overlap -= 1;
  return camelName([...head, ...tail.slice(overlap)]);
}

/** As kro forms the plural of a kind, for the endings that the name of a module is likely to have. */
export function pluralOf(word: string): string {
  const [ending, plural] = PLURALS.find(([pattern]) => pattern.test(word)) ?? [/$/, 's'];
  return word.replace(ending, plural);
}

/** Hands out names that differ from each other and from the reserved ones. */
export class NamePool {
  readonly #taken: Set<string>;

  private constructor(reserved: readonly string[]) {
    this.#taken = new Set(reserved);
  }

  static ofFields(): NamePool {
    return new NamePool(KEYWORDS);
  }

  static ofIds(): NamePool {
    return new NamePool([...KEYWORDS, ...NOT_IDS]);
  }

  static empty(): NamePool {
    return new NamePool([]);
  }

  isFree(name: string): boolean {
    return !this.#taken.has(name);
  }

  /** The first choice that is free, or else the last with a number. */
  take(...choices: string[]): string {
    let name = choices.find((choice) => this.isFree(choice));
    for (let number = 2; name === undefined || !this.isFree(name); number += 1) name = `${choices.at(-1)}${number}`;
    this.#taken.add(name);
    return name;
  }

  release(name: string): void {
    this.#taken.delete(name);
  }
}

function plainWords(words: Words): string[] {
  const ascii = words.join(' ').normalize('NFKD').replace(/\p{M}/gu, '');
  // `IDs` is one word, which a change of case would otherwise split as `I` and `Ds`.
  const unbroken = ascii.replace(/(ID|ARN|AZ|IP|CIDR)s(?![a-z])/g, (_, word: string) => ` ${word.toLowerCase()}s `);
  return split(unbroken.replace(/[^A-Za-z0-9]+/g, ' '));
}

function capitalised(word: string): string {
  const lower = word.toLowerCase();
  if (ACRONYMS.has(lower)) return word.toUpperCase();
  if (/^(id|arn|az|ip|cidr)s$/.test(lower)) return `${lower.slice(0, -1).toUpperCase()}s`;
  return `${lower.charAt(0).toUpperCase()}${lower.slice(1)}`;
}
