import { z } from "zod";
import { readFields } from "../../kernel/fields";
import type { Kernel, WorkspaceCall } from "../../kernel/kernel";
import { invalidParameter, refusal } from "../../kernel/reply";
import { unlessEmpty, type Wire } from "../../kernel/wire";
import type { Identity } from "../scim/identities";
import { rosterOf } from "../scim/roster";
import { type AccessControlList, aclsOf, forbidden, type Levels } from "./acls";

const PATH = "/api/2.0/permissions/*type/:id";

const PRINCIPAL_FIELDS = {
  user: { field: "user_name", label: "UserName" },
  group: { field: "group_name", label: "GroupName" },
  servicePrincipal: { field: "service_principal_name", label: "ServicePrincipalName" },
} as const;

const Body = z.object({
  access_control_list: z
    .array(
      z.object({
        user_name: z.string().optional(),
        group_name: z.string().optional(),
        service_principal_name: z.string().optional(),
        permission_level: z.string(),
      }),
    )
    .default([]),
});

export function addPermissionRoutes(kernel: Kernel): void {
  kernel.workspaceRoute(`GET ${PATH}/permissionLevels`, (call) => ({
    permission_levels: listFor(call, "read").objectType.levels.map((permission_level) => ({ permission_level })),
  }));
  kernel.workspaceRoute(`GET ${PATH}`, (call) => view(listFor(call, "read"), kernel.clock.now()));
  for (const method of ["put", "patch"] as const) {
    kernel.workspaceRoute(`${method.toUpperCase()} ${PATH}`, (call) => {
      const list = listFor(call, "get");
      list[method](levelsIn(call, list), aclsOf(call.workspace).lag);
      return view(list);
    });
  }
}

function listFor(
  { workspace, principal, params: { type = "", id = "" } }: WorkspaceCall,
  how: "get" | "read",
): AccessControlList {
  const list = aclsOf(workspace)[how](type, id);
  if (!list.mayBeManagedBy(rosterOf(workspace).identityOf(principal))) throw forbidden(type, id);
  return list;
}

/** Of two levels for one principal, the higher counts. One unknown principal fails the whole call. */
function levelsIn({ workspace, body }: WorkspaceCall, { objectType: { levels } }: AccessControlList): Levels {
  const given = readFields(Body, body).access_control_list.map((entry): [Identity, string] => {
    const [kind, ...more] = (Object.keys(PRINCIPAL_FIELDS) as Identity["kind"][]).filter(
      (each) => PRINCIPAL_FIELDS[each].field in entry,
    );
    if (!kind || more.length > 0) throw invalidParameter("Each entry must name exactly one principal.");
    const name = entry[PRINCIPAL_FIELDS[kind].field] ?? "";
    const roster = rosterOf(workspace);
    // An application id is taken as a user name too, and reads back as a service principal.
    const identity = roster.find(name, kind) ?? (kind === "user" ? roster.find(name, "servicePrincipal") : undefined);
    if (identity && identity.settlesAt <= workspace.kernel.clock.now()) return [identity, entry.permission_level];
    const message = `Principal: ${PRINCIPAL_FIELDS[kind].label}(${name}) does not exist`;
    throw aclsOf(workspace).switches.unknownPrincipalIs404
      ? refusal(404, "RESOURCE_DOES_NOT_EXIST", message)
      : invalidParameter(message);
  });
  return new Map(given.sort(([, a], [, b]) => levels.indexOf(a) - levels.indexOf(b)));
}

function view(list: AccessControlList, at?: number): Wire {
  const direct = list.direct(at);
  const inherited = list.inherited();
  const identities = new Set([...direct.keys(), ...inherited.map(({ identity }) => identity)]);
  const entries = [...identities].reverse().map((identity) => ({
    [PRINCIPAL_FIELDS[identity.kind].field]: identity.name,
    display_name: identity.kind === "group" ? undefined : identity.displayName,
    all_permissions: [
      ...inherited
        .filter((grant) => grant.identity === identity)
        .map(({ level, from }) => ({ permission_level: level, inherited: true, inherited_from_object: [from] })),
      ...(direct.has(identity) ? [{ permission_level: direct.get(identity), inherited: false }] : []),
    ],
  }));
  return {
    object_id: `/${list.type}/${list.id}`,
    object_type: list.type === "authorization" ? list.id : list.objectType.name,
    access_control_list: unlessEmpty(entries),
  };
}
