/** What `accounts:` in `ack-adopt.yaml` says of one account. */
export interface AccountSettings {
  readonly namespace?: string | undefined;
  /** The role that the controllers assume there. Without one, it is their own account. */
  readonly role?: string | undefined;
  readonly profile?: string | undefined;
}

/** By account id. */
export type Accounts = Readonly<Record<string, AccountSettings>>;

/** ACK's two ways of giving a namespace an account. A controller can follow only one. */
export const BINDING_WAYS = ['selector', 'annotation'] as const;
export type BindingWay = (typeof BINDING_WAYS)[number];
