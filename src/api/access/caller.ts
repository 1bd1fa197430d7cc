import { z } from "zod";
import type { Http } from "../http";
import { unlessMissing } from "../missing";
import { perClient } from "../per-client";
import type { PrincipalDetails } from "./principals";
import { scimOf } from "./scim";
import { isForbidden, ScimEndpoint, valuesOf } from "./scim-endpoint";

const Caller = z
  .object({
    id: z.string(),
    /** For a service principal, its application id. */
    userName: z.string(),
    displayName: z.string().optional(),
    externalId: z.string().optional(),
    groups: z.array(z.object({ value: z.string().optional(), display: z.string().default("") })).default([]),
  })
  .transform(({ groups, ...caller }) => ({
    ...caller,
    /** The names of the groups that the caller is directly in. */
    groups: groups.map(({ display }) => display),
    groupIds: valuesOf(groups),
  }));

export type Caller = z.infer<typeof Caller>;

const answers = perClient(
  (): { caller?: Promise<Caller>; isAdmin?: Promise<boolean>; adminChain?: Promise<string[]> } => ({}),
);

/** Who is signed in to a workspace. It is asked once. */
export function callerOf(http: Http): Promise<Caller> {
  const kept = answers(http);
  return (kept.caller ??= new ScimEndpoint(http).me(Caller).catch((error: unknown) => {
    if (!isForbidden(error)) kept.caller = undefined;
    throw error;
  }));
}

/** The same, or `undefined` for one of the service principals that may manage objects and may not ask who they are. */
export function callerIfKnown(http: Http): Promise<Caller | undefined> {
  return unlessMissing(isForbidden, callerOf(http));
}

/** Whether the caller is known to be in `admins`, at any depth. It is asked once. */
export function isAdmin(http: Http): Promise<boolean> {
  const kept = answers(http);
  return (kept.isAdmin ??= reachesAdmins(http).catch((error: unknown) => {
    kept.isAdmin = undefined;
    // Only an admin may read a group by id.
    if (isForbidden(error)) return (kept.isAdmin = Promise.resolve(false));
    throw error;
  }));
}

async function reachesAdmins(http: Http): Promise<boolean> {
  const {
    groups,
    groupIds: [first],
  } = await callerOf(http);
  if (groups.includes("admins")) return true;
  if (first === undefined) return false;
  // For one who is no admin this read is refused, which saves the search through every group.
  await new ScimEndpoint(http).get("Groups", first, z.unknown(), { attributes: "id" });
  return (await groupsOfCaller(http)).some(({ displayName }) => displayName === "admins");
}

/** The groups that the caller is in, at any depth, the nearest first. Each takes a call. */
export async function groupsOfCaller(http: Http): Promise<PrincipalDetails[]> {
  return scimOf(http).groups.lookup.withAncestors((await callerOf(http)).groupIds);
}

/**
 * For a caller who is an admin only through other groups: its id, and those of the groups that lead from it to `admins`.
 * It is empty for any other caller, and is worked out once.
 */
export function adminChainOf(http: Http): Promise<string[]> {
  const kept = answers(http);
  return (kept.adminChain ??= findAdminChain(http).catch((error: unknown) => {
    kept.adminChain = undefined;
    throw error;
  }));
}

async function findAdminChain(http: Http): Promise<string[]> {
  const caller = await callerIfKnown(http);
  if (!caller || caller.groups.includes("admins") || !(await isAdmin(http))) return [];
  const groups = await groupsOfCaller(http);
  const chain = new Set(groups.flatMap(({ id, displayName }) => (displayName === "admins" ? id : [])));
  for (const parent of chain)
    for (const group of groups) if (valuesOf(group.groups).includes(parent)) chain.add(group.id);
  return [caller.id, ...chain];
}
