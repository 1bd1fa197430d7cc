import { groupBy } from "lodash";
import { z } from "zod";
import { isMissing } from "../databricks";
import { ServiceError } from "../errors";
import { type Http, path } from "../http";
import { unlessMissing } from "../missing";
import { allPages } from "../pages";
import { UNITY_CATALOG } from "./kinds";
import { isForbidden } from "./unity-catalog";

/** One privilege of one principal. */
export interface Pair {
  readonly principal: string;
  readonly privilege: string;
}

export interface PairChanges {
  readonly add: readonly Pair[];
  readonly remove: readonly Pair[];
}

/** An object as the routes of grants name it. A metastore's name is its id. */
export interface GrantsAddress {
  readonly securableType: string;
  readonly fullName: string;
}

const Assignment = z.object({ principal: z.string().nullish(), privileges: z.array(z.string()).nullish() });

const Page = z
  .object({ privilege_assignments: z.array(Assignment).nullish(), next_page_token: z.string().nullish() })
  .transform(({ privilege_assignments, next_page_token }) => ({
    // The entry of a deleted principal may stay, with no name.
    items: (privilege_assignments ?? []).flatMap(({ principal, privileges }): Pair[] =>
      principal ? (privileges ?? []).map((privilege) => ({ principal, privilege })) : [],
    ),
    next: next_page_token ?? undefined,
  }));

/** The direct grants on an object. A read may not show a write that came just before it. */
export function readGrants(http: Http, address: GrantsAddress): Promise<Pair[]> {
  return allPages("grants", (page_token) =>
    http.json({ method: "GET", path: pathOf(address), query: { max_results: 0, page_token } }, Page),
  );
}

/** Makes all the changes in one call, which is safe to repeat. Gives the direct grants as the answer has them. */
export async function changeGrants(http: Http, address: GrantsAddress, { add, remove }: PairChanges): Promise<Pair[]> {
  const byPrincipal = groupBy([...add, ...remove], ({ principal }) => `to ${principal.toLowerCase()}`);
  const removed = new Set(remove);
  const changes = Object.values(byPrincipal).map((pairs) => {
    const privileges = (isRemoval: boolean): string[] | undefined => {
      const names = pairs.filter((pair) => removed.has(pair) === isRemoval).map(({ privilege }) => privilege);
      return names.length > 0 ? names : undefined;
    };
    return { principal: pairs[0]?.principal, add: privileges(false), remove: privileges(true) };
  });
  return (await http.json({ method: "PATCH", path: pathOf(address), body: { changes } }, Page)).items;
}

/** The admin of the workspace's metastore, who may change any grant in it, if the caller may know. */
export async function metastoreOwner(http: Http): Promise<string | undefined> {
  const call = { method: "GET", path: `${UNITY_CATALOG}/metastore_summary` } as const;
  const summary = http.json(call, z.object({ owner: z.string().nullish() }));
  return (await unlessMissing((error) => isForbidden(error) || isMissing(error), summary))?.owner ?? undefined;
}

/** It comes with the status 404, and says nothing of the object. */
export function isUnknownPrincipal(error: unknown): error is ServiceError {
  return error instanceof ServiceError && error.codes.includes("PRINCIPAL_DOES_NOT_EXIST");
}

function pathOf({ securableType, fullName }: GrantsAddress): string {
  return UNITY_CATALOG + path`/permissions/${securableType}/${fullName}`;
}
