import { z } from "zod";
import { readFields } from "../../kernel/fields";
import type { Kernel, WorkspaceCall } from "../../kernel/kernel";
import { invalidParameter, refusal } from "../../kernel/reply";
import { unlessEmpty, type Wire } from "../../kernel/wire";
import type { Identity } from "../scim/identities";
import { rosterOf } from "../scim/roster";
import { forbidden, type Levels, type List, listsOf } from "./lists";

const PATH = "/api/2.0/permissions/*type/:id";

const KINDS = {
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
    permission_levels: listFor(call, "read").kind.levels.map((permission_level) => ({ permission_level })),
  }));
  kernel.workspaceRoute(`GET ${PATH}`, (call) => view(listFor(call, "read"), kernel.clock.now()));
  for (const method of ["put", "patch"] as const) {
    kernel.workspaceRoute(`${method.toUpperCase()} ${PATH}`, (call) => {
      const list = listFor(call, "get");
      list[method](levelsIn(call, list), listsOf(call.workspace).lag);
      return view(list);
    });
  }
}

function listFor({ workspace, principal, params: { type = "", id = "" } }: WorkspaceCall, how: "get" | "read"): List {
  const list = listsOf(workspace)[how](type, id);
  if (!list.mayBeManagedBy(rosterOf(workspace).identityOf(principal))) throw forbidden(type, id);
  return list;
}

/** Of two levels for one principal, the higher counts. One unknown principal fails the whole call. */
function levelsIn({ workspace, body }: WorkspaceCall, { kind: { levels } }: List): Levels {
  const given = readFields(Body, body).access_control_list.map((entry): [Identity, string] => {
    const [kind, ...more] = (Object.keys(KINDS) as Identity["kind"][]).filter((each) => KINDS[each].field in entry);
    if (!kind || more.length > 0) throw invalidParameter("Each entry must name exactly one principal.");
    const name = entry[KINDS[kind].field] ?? "";
    const roster = rosterOf(workspace);
    // An application id is taken as a user name too, and reads back as a service principal.
    const identity = roster.find(name, kind) ?? (kind === "user" ? roster.find(name, "servicePrincipal") : undefined);
    if (identity && identity.settlesAt <= workspace.kernel.clock.now()) return [identity, entry.permission_level];
    const message = `Principal: ${KINDS[kind].label}(${name}) does not exist`;
    throw listsOf(workspace).switches.unknownPrincipalIs404
      ? refusal(404, "RESOURCE_DOES_NOT_EXIST", message)
      : invalidParameter(message);
  });
  return new Map(given.sort(([, a], [, b]) => levels.indexOf(a) - levels.indexOf(b)));
}

function view(list: List, at?: number): Wire {
  const direct = list.direct(at);
  const inherited = list.inherited();
  const identities = new Set([...direct.keys(), ...inherited.map(({ identity }) => identity)]);
  const entries = [...identities].reverse().map((identity) => ({
    [KINDS[identity.kind].field]: identity.name,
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
    object_type: list.type === "authorization" ? list.id : list.kind.name,
    access_control_list: unlessEmpty(entries),
  };
}
