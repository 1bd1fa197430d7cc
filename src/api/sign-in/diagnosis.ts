import { SignInError } from "../errors";
import type { Runtime } from "../runtime";
import type { Target } from "./address";
import { ambientAccount } from "./ambient";
import { choose } from "./choice";
import { accountTarget, armTarget, workspaceTarget } from "./targets";

/** How a deploy would sign in. It holds no secret. */
export interface Diagnosis {
  /** Absent if no source gives one. */
  readonly host?: string;
  readonly workspaceId?: string;
  readonly accountId?: string;
  /** In order: the tools that would be tried, and at most one method with the setting that asks for it. */
  readonly methods: readonly { readonly type: string; readonly from?: string }[];
  /** What was looked at before, and why each was no good. */
  readonly passedOver: readonly string[];
  /** A fault in the settings that ended the search. */
  readonly fault?: string;
}

/** Tells how a target, or the configured one of a kind, would be signed in to. It makes no call and runs no command. */
export function diagnoseSignIn(runtime: Runtime, subject: Target | Target["kind"] = "workspace"): Diagnosis {
  let place: Partial<Diagnosis> = {};
  try {
    const target = typeof subject === "string" ? configured(runtime, subject) : subject;
    place = { host: target.host, workspaceId: target.workspaceId, accountId: target.accountId };
    const { candidates, passedOver } = choose(runtime, target);
    return { ...place, methods: candidates.map(({ type, from }) => ({ type, from })), passedOver };
  } catch (error) {
    if (!(error instanceof SignInError)) throw error;
    return { ...place, methods: [], passedOver: [], fault: error.message };
  }
}

function configured(runtime: Runtime, kind: Target["kind"]): Target {
  if (kind === "workspace") return workspaceTarget(runtime);
  if (kind === "arm") return armTarget(runtime);
  const account = ambientAccount(runtime);
  if (!account) throw new SignInError("No Databricks account is given. Pass `account`, or set DATABRICKS_ACCOUNT_ID.");
  return accountTarget(runtime, account);
}
