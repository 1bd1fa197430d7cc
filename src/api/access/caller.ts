import { z } from "zod";
import type { Http } from "../http";
import { unlessMissing } from "../missing";
import { perClient } from "../per-client";
import { Entries, isForbidden, ScimEndpoint, valuesOf } from "./scim-endpoint";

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

const answers = perClient((): { caller?: Promise<Caller>; isAdmin?: Promise<boolean> } => ({}));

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

const Group = z.object({ displayName: z.string().optional(), groups: Entries.transform(valuesOf) });

async function reachesAdmins(http: Http): Promise<boolean> {
  if ((await callerOf(http)).groups.includes("admins")) return true;
  for await (const { displayName } of groupsOfCaller(http)) if (displayName === "admins") return true;
  return false;
}

/** The groups that the caller is in, at any depth, the nearest first. Each takes a call, which only an admin may make. */
export async function* groupsOfCaller(http: Http): AsyncGenerator<{ id: string; displayName?: string }> {
  const ids = new Set((await callerOf(http)).groupIds);
  for (const id of ids) {
    const group = await new ScimEndpoint(http).get("Groups", id, Group, { attributes: "id,displayName,groups" });
    yield { id, displayName: group?.displayName };
    group?.groups.forEach((parent) => ids.add(parent));
  }
}
