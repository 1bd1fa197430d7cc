import { z } from "zod";
import { adminsOnly } from "../access/scim/errors";
import { readFields } from "../kernel/fields";
import type { Kernel, WorkspaceCall } from "../kernel/kernel";
import { refusal, Reply } from "../kernel/reply";
import { bearerToken } from "../kernel/request";
import { confOf } from "./conf";
import { settingGuardsOf } from "./guards";

const PATH = "/api/2.0/workspace-conf";
const TOKEN_CREATES = ["/api/2.0/token/create", "/api/2.0/token-management/on-behalf-of/tokens"];

export function addConfRoutes(kernel: Kernel): void {
  kernel.workspaceRoute(`GET ${PATH}`, ({ workspace, principal, query }) => {
    if (!principal.isAdmin) throw adminsOnly();
    const conf = confOf(workspace);
    const keys = readFields(z.object({ keys: z.string() }), query).keys.split(",");
    conf.requireKeys(keys);
    return Object.fromEntries(keys.map((key) => [key, conf.get(key)]));
  });
  kernel.workspaceRoute(`PATCH ${PATH}`, (call) => {
    const { workspace, principal, body } = call;
    if (!principal.isAdmin) throw adminsOnly();
    confOf(workspace).set(readFields(z.record(z.string(), z.string()), body), (name, value) => {
      for (const guard of settingGuardsOf(kernel)) guard({ call, workspace, name, value });
    });
    return new Reply(204);
  });
}

/** While tokens are switched off none is accepted and none is made. They work again once they are switched on. */
export function refuseDisabledTokens(call: WorkspaceCall): void {
  if (confOf(call.workspace).get("enableTokensConfig") !== "false") return;
  if (bearerToken(call)?.startsWith("dapi") || TOKEN_CREATES.includes(call.path))
    throw refusal(403, "PERMISSION_DENIED", "Personal access tokens are disabled for this workspace.");
}
