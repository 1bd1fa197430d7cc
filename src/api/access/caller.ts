import { z } from "zod";
import type { Http } from "../http";
import { perClient } from "../per-client";
import { ScimEndpoint, valuesOf } from "./scim-endpoint";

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

const answers = perClient((): { caller?: Promise<Caller> } => ({}));

/** Who is signed in to a workspace. It is asked once. */
export function callerOf(http: Http): Promise<Caller> {
  const kept = answers(http);
  return (kept.caller ??= new ScimEndpoint(http).me(Caller).catch((error: unknown) => {
    kept.caller = undefined;
    throw error;
  }));
}
