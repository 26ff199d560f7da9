/** What `gitops:` in `ack-adopt.yaml` says of the tool that applies the output folder. */
export type GitOps = Flux | ArgoCd;

interface Common {
  /** The output folder, from the top of its repository. */
  readonly path: string;
  /** Where the tool's own objects live. */
  readonly namespace?: string;
  /** False where the controllers notice a changed annotation, so that no object needs another name. */
  readonly twins?: boolean;
}

export interface Flux extends Common {
  readonly tool: 'flux';
  /** The name of the repository's GitRepository. */
  readonly source: string;
}

export interface ArgoCd extends Common {
  readonly tool: 'argocd';
  readonly repository: string;
  readonly revision?: string;
  readonly project?: string;
  /** The cluster's name in Argo CD. */
  readonly cluster?: string;
}
