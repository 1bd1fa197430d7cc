import type { Kernel } from "../kernel/kernel";
import { Metastores } from "./metastores";
import { WorkspaceSources } from "./workspace-sources";
import { Workspaces } from "./workspaces";

/** Everything that the account service keeps. One account stands in for those of all three clouds. */
export class Account extends WorkspaceSources {
  readonly metastores = new Metastores(this);
  readonly workspaces = new Workspaces(this, this.metastores);
}

const accounts = new WeakMap<Kernel, Account>();

/** The kernel's one account, which the account service and Unity Catalog share. */
export function accountOf(kernel: Kernel): Account {
  const account = accounts.get(kernel) ?? new Account(kernel);
  accounts.set(kernel, account);
  return account;
}
