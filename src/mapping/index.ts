/** Everything that a Kind's file needs. */
export { type Doubt, type DoubtContext, pointers, sideEffectOf } from './doubt.js';
export { chosenByAws, erases, type FieldDeclarations, type FieldOptions, withheld } from './field.js';
export type { Input } from './input.js';
export {
  ackArn,
  byAdoptionFields,
  bySpec,
  type CheckContext,
  type Defaults,
  defineKind,
  type Embedding,
  type Fact,
  type Fold,
  type Kind,
  type Parent,
  type Source,
  untilDiscovered,
} from './kind.js';
export type { Live, Read, Step } from './live.js';
export {
  all,
  type Convert,
  cannotExpress,
  convert,
  entryOf,
  evenIfEmpty,
  filledIn,
  flag,
  fromKey,
  into,
  isoTime,
  keyed,
  noField,
  type Rule,
  type RuleContext,
  type RuleResult,
  type Rules,
  together,
  toolOnly,
  unless,
  withRules,
} from './rules.js';
export { defineService, type Service } from './service.js';
export type { Link, Neighbour, Writer } from './writer.js';
