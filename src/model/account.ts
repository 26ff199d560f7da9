/** What `accounts:` in `ack-adopt.yaml` says of one account. */
export interface AccountSettings {
  readonly namespace?: string | undefined;
  /** The role that the controllers assume there. Without one, it is their own account. */
  readonly role?: string | undefined;
  readonly profile?: string | undefined;
}

/** By account id. */
export type Accounts = Readonly<Record<string, AccountSettings>>;
