/** Bounds on what one input may cost. Each is far above real use; passing one refuses that file or root alone. */
export const LIMITS = {
  sourceFileBytes: 64 * 1024 * 1024,
  /** State files, stack exports and saved AWS replies. */
  evidenceFileBytes: 400 * 1024 * 1024,
  /** Brackets, blocks and YAML nodes inside one another. */
  syntaxDepth: 200,
  /** Modules, nested stacks and components inside one another. */
  unitDepth: 32,
  /** Resources, or units, in one root. */
  instancesPerRoot: 200_000,
  /** Items that one expression, loop or YAML document's aliases may produce. */
  collectionItems: 1_000_000,
  /** Turns that the loops of one Terraform root may take together. */
  loopTurnsPerRoot: 3_000_000,
  /** Characters that one expression may produce. */
  stringLength: 16 * 1024 * 1024,
  regexLength: 10_000,
  /** Function calls inside one another, in a Pulumi program. */
  callDepth: 200,
  /** Statements and expressions interpreted for one Pulumi program. */
  interpreterSteps: 20_000_000,
} as const;
