import { callerOf } from "../../api/access/caller";
import { workspaceClient } from "../../api/databricks";
import type { Runtime } from "../../api/runtime";
import { ambientWorkspace, workspaceSource } from "../../api/sign-in/ambient";
import { ambientSubscription } from "../../api/sign-in/azure/subscription";
import { type Diagnosis, diagnoseSignIn } from "../../api/sign-in/diagnosis";
import { SpotClient } from "../../api/spot/client";
import { ambientSpotAccount, spotToken } from "../../api/spot/credentials";
import { Groups } from "../../api/spot/groups";
import { type Finding, finding } from "./findings";
import { examineMetastore } from "./metastore";
import { methodsOf, skippedSources } from "./methods";

/** The workspace, and the account if one is configured. A program that has an account may need no workspace. */
export async function examineDatabricks(runtime: Runtime): Promise<Finding[]> {
  const [workspace, account] = [diagnoseSignIn(runtime, "workspace"), diagnoseSignIn(runtime, "account")];
  if (account.host === undefined) return examineWorkspace(runtime, workspace);
  if (workspace.host === undefined) return examineAccount(account, { isNeeded: true });
  return [...(await examineWorkspace(runtime, workspace)), ...examineAccount(account, { isNeeded: false })];
}

/** Beside a workspace, a program may never sign in to the account. */
function examineAccount(diagnosis: Diagnosis, { isNeeded }: { readonly isNeeded: boolean }): Finding[] {
  const { accountId = "", host = "", methods, passedOver } = diagnosis;
  const fault = diagnosis.fault ?? (methods.length === 0 ? "no method has all of its settings." : undefined);
  const verdict = isNeeded && fault !== undefined ? "fault" : undefined;
  return [
    { subject: "Account", text: `${accountId} at ${host}` },
    { subject: "Account sign-in", verdict, text: fault ?? `${methodsOf(diagnosis)}. It was not tried.` },
    ...skippedSources(isNeeded ? passedOver : []),
  ];
}

async function examineWorkspace(runtime: Runtime, diagnosis: Diagnosis): Promise<Finding[]> {
  const { host, workspaceId, passedOver, fault } = diagnosis;
  if (host === undefined) {
    if (!mayMakeWorkspace(runtime)) return [{ subject: "Workspace", verdict: "fault", text: fault ?? "" }];
    const text = "none is set. Set DATABRICKS_HOST, unless the program makes its workspace or passes `workspace`.";
    return [{ subject: "Workspace", verdict: "note", text }];
  }

  const place = workspaceId ? `${host} (workspace ${workspaceId})` : host;
  const from = workspaceSource(runtime)?.spell("host") ?? "";
  const workspace: Finding = { subject: "Workspace", text: `${place}, from ${from}` };
  if (fault !== undefined) return [workspace, { subject: "Sign-in", verdict: "fault", text: fault }];

  const identity = await finding("Signed in as", async () => {
    const { userName, displayName = userName } = await callerOf(workspaceClient(runtime, undefined));
    return displayName === userName ? userName : `${userName} (${displayName})`;
  });
  return [
    workspace,
    { subject: "Sign-in", text: methodsOf(diagnosis) },
    ...skippedSources(passedOver, identity),
    identity,
    ...(identity.verdict === "ok" ? [await examineMetastore(workspaceClient(runtime, undefined))] : []),
  ];
}

/** A program that makes its workspace in Azure needs none to be configured. One that is set wrongly is still a fault. */
function mayMakeWorkspace(runtime: Runtime): boolean {
  try {
    return ambientSubscription(runtime) !== undefined && ambientWorkspace(runtime) === undefined;
  } catch {
    return false;
  }
}

export async function examineSpot(runtime: Runtime): Promise<Finding[]> {
  const token = await finding("Sign-in", () => `a token, from ${spotToken(runtime).name}`);
  if (token.verdict === "fault") return [token];
  const accountId = ambientSpotAccount(runtime);
  const account = await finding("Spot account", async () => {
    const client = new SpotClient(runtime, accountId);
    const { length } = await new Groups(client).cache.all();
    return `${accountId ?? "the token's default"} at ${client.origin}, with ${length} Elastigroup${length === 1 ? "" : "s"}`;
  });
  return [token, account];
}
