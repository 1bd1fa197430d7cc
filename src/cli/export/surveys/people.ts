import { omit, pick, pickBy } from "lodash";
import { z } from "zod";
import { callerIfKnown } from "../../../api/access/caller";
import type { Principal } from "../../../api/access/principals";
import { type Scim, scimOf } from "../../../api/access/scim";
import { ScimEndpoint } from "../../../api/access/scim-endpoint";
import { unlessMissing } from "../../../api/missing";
import type { AccountAddress } from "../../../api/sign-in/address";
import { compact, type JsonObject } from "../../../diff";
import type { Live, Step } from "../../../providers/handler";
import { handlerOf } from "../../../providers/registry";
import { inWorkspaceOrAccount } from "../../../providers/scopes";
import { ENTITLEMENT_FIELDS, entitledBy } from "../../../resources/access/entitlement-fields";
import { BUILT_IN, type Candidate, exported, type ExportedType, type Search } from "../exported-type";
import { isDenied } from "../refusals";

const BUILT_INTO_A_WORKSPACE = ["admins", "users"];
/** What a new workspace gives its `users`. */
const GIVEN_TO_EVERYONE = ["workspaceAccess", "databricksSqlAccess"];

const GroupKind = z.object({ id: z.string(), meta: z.object({ resourceType: z.string().optional() }).optional() });

const scimScope = inWorkspaceOrAccount((http, account?: AccountAddress) => ({
  account,
  scim: scimOf(http, account),
  endpoint: new ScimEndpoint(http, account?.accountId),
}));

export function identitiesOf({ place, runtime }: Search): ReturnType<typeof scimScope.connect> {
  return scimScope.connect(place, runtime);
}

export const users = principals("User", {
  // The domain is much the same for all.
  candidates: async (search) =>
    (await listOf(search, "User")).map((user) => ({ ...user, label: user.name.replace(/@.*/s, "") })),
  trim: (chosen) => (chosen.displayName === chosen.userName ? omit(chosen, "displayName") : chosen),
});

export const servicePrincipals = principals("ServicePrincipal", {
  candidates: async (search) =>
    (await listOf(search, "ServicePrincipal")).map((each) => ({
      ...each,
      name: each.name || ((each.summary as Principal).applicationId ?? ""),
    })),
});

export const groups = principals("Group", {
  async reasonToLeave({ id, name }, search) {
    if (search.place.account) return name === "account users" ? BUILT_IN : undefined;
    if (BUILT_INTO_A_WORKSPACE.includes(name)) return BUILT_IN;
    return (await accountGroupIds(search)).has(id)
      ? "is the account's. Export it and its members with --account."
      : undefined;
  },
  lookup: ({ name }) =>
    BUILT_INTO_A_WORKSPACE.includes(name) ? { lookup: "getGroupOutput", args: { displayName: name } } : undefined,
});

/** Everyone is in the other built-in groups, so nobody chose their members. */
export const members = exported({
  type: "GroupMembers",
  isShare: true,
  candidates: (search) =>
    search
      .covered("Group")
      .filter(({ name, isDeclared }) => isDeclared || name === "admins")
      .map(({ id, name }) => ({ id, name, given: { groupId: id, memberIds: [] } })),
  async read(step, { id }, search) {
    const live = await handlerOf("GroupMembers").read(step, id);
    return live && { ...live, raw: await deployerIds(search) };
  },
  trim(chosen, { raw: deployers }, { name }) {
    // No deploy takes the one who deploys out of `admins`, so that membership is nothing to manage.
    const isImplied = (id: string): boolean => name === "admins" && (deployers as string[]).includes(id);
    const memberIds = (chosen.memberIds as string[]).filter((id) => !isImplied(id));
    return memberIds.length > 0 ? { ...chosen, memberIds } : undefined;
  },
});

/** Those of the groups that the program does not declare. Any other principal has them as arguments. */
export const entitlements = exported<Scim, Principal>({
  type: "Entitlements",
  isShare: true,
  candidates: (search) =>
    search
      .covered("Group")
      .filter(({ name, isDeclared }) => !isDeclared && name !== "admins")
      .map(({ id, name, summary }) => ({ id, name, summary, given: { groupId: id } })),
  async read(step, candidate, search) {
    const live = await readPrincipal(step, "Group", candidate, search);
    return live && { ...live, value: { groupId: candidate.id, ...pick(live.value, ENTITLEMENT_FIELDS) } };
  },
  trim(chosen, _live, { name }) {
    const held = pickBy(omit(chosen, name === "users" ? GIVEN_TO_EVERYONE : []), (value) => value === true);
    return Object.keys(held).length > 0 ? held : undefined;
  },
});

function principals(type: string, particulars: Partial<ExportedType<Scim, Principal>>): ExportedType {
  return exported<Scim, Principal>({
    type,
    candidates: (search) => listOf(search, type),
    objection: async ({ id }, search) =>
      (await deployerIds(search)).includes(id) ? "is the one who exports, whom no deploy should remove." : undefined,
    read: (step, candidate, search) => readPrincipal(step, type, candidate, search),
    ...particulars,
  });
}

function listOf(search: Search, type: string): Promise<Candidate<Principal>[]> {
  return search.runtime.shared(
    ["exported principals", type],
    () => search.list(type) as Promise<Candidate<Principal>[]>,
  );
}

/** The list stands in for a read if it is known to show entitlements. An external id is the identity provider's to manage. */
async function readPrincipal(
  { api }: Step<JsonObject, Scim>,
  type: string,
  { id, summary }: Candidate,
  search: Search,
): Promise<Live<Principal> | undefined> {
  const isListEnough = search.place.account !== undefined || (await listsShowEntitlements(search));
  const { cache } = type === "User" ? api.users : type === "Group" ? api.groups : api.servicePrincipals;
  const raw = isListEnough ? (summary as Principal) : await cache.fresh(id);
  if (!raw) return undefined;
  const attributes = pick(raw, "userName", "applicationId", "displayName", "active");
  return { value: compact({ ...attributes, ...entitledBy(raw.entitlements) }), raw };
}

function listsShowEntitlements(search: Search): Promise<boolean> {
  return search.runtime.shared(["lists show entitlements"], async () => {
    const lists = await Promise.all(["User", "ServicePrincipal", "Group"].map((type) => listOf(search, type)));
    return lists.flat().some(({ summary }) => (summary as Principal).entitlements.length > 0);
  });
}

function accountGroupIds(search: Search): Promise<Set<string>> {
  return search.runtime.shared(["groups of the account"], async () => {
    const all = await identitiesOf(search).endpoint.list("Groups", GroupKind, { attributes: "id,meta" });
    return new Set(all.flatMap(({ id, meta }) => (meta?.resourceType === "Group" ? [id] : [])));
  });
}

export function deployerIds(search: Search): Promise<string[]> {
  const { scim } = identitiesOf(search);
  const ask = async (): Promise<string[]> =>
    scim.accountCaller ? scim.accountCaller.ids() : [(await callerIfKnown(scim.http))?.id ?? []].flat();
  return search.runtime.shared(["ids of the deployer"], async () => (await unlessMissing(isDenied, ask())) ?? []);
}
