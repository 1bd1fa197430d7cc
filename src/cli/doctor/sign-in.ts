import { callerOf } from "../../api/access/caller";
import { workspaceClient } from "../../api/databricks";
import type { Runtime } from "../../api/runtime";
import { workspaceSource } from "../../api/sign-in/ambient";
import { describe } from "../../api/sign-in/choice";
import { type Diagnosis, diagnoseSignIn } from "../../api/sign-in/diagnosis";
import { SpotClient } from "../../api/spot/client";
import { ambientSpotAccount, spotToken } from "../../api/spot/credentials";
import { Groups } from "../../api/spot/groups";
import { type Finding, finding } from "./findings";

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

function skippedSources(reasons: readonly string[]): Finding[] {
  return reasons.length > 0 ? [{ subject: "Passed over", text: reasons.join("\n") }] : [];
}

async function examineWorkspace(runtime: Runtime, diagnosis: Diagnosis): Promise<Finding[]> {
  const { host, workspaceId, passedOver, fault } = diagnosis;
  if (host === undefined) return [{ subject: "Workspace", verdict: "fault", text: fault ?? "" }];

  const place = workspaceId ? `${host} (workspace ${workspaceId})` : host;
  const from = workspaceSource(runtime)?.spell("host") ?? "";
  const workspace: Finding = { subject: "Workspace", text: `${place}, from ${from}` };
  if (fault !== undefined) return [workspace, { subject: "Sign-in", verdict: "fault", text: fault }];

  const identity = await finding("Signed in as", async () => {
    const { userName, displayName = userName } = await callerOf(workspaceClient(runtime, undefined));
    return displayName === userName ? userName : `${userName} (${displayName})`;
  });
  // A search that found nothing gives these reasons itself.
  const reasons = passedOver.filter((reason) => !identity.text.includes(reason));
  return [workspace, { subject: "Sign-in", text: methodsOf(diagnosis) }, ...skippedSources(reasons), identity];
}

function methodsOf({ methods }: Diagnosis): string {
  const names = methods.map(describe).join(", ");
  if (methods.length === 0) return "none";
  if (methods.length > 1 && methods.at(-1)?.from) return `it tries in turn ${methods.map(describe).join("; ")}`;
  return methods.some(({ from }) => from) ? names : `no credentials are set, so it tries ${names}`;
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
