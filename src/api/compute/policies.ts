import { z } from "zod";
import { ReadCache } from "../read-cache";
import { isMissing } from "../databricks";
import { ServiceError } from "../errors";
import type { Http } from "../http";
import { unlessMissing } from "../missing";
import { perClient } from "../per-client";

const BASE = "/api/2.0/policies/clusters";

const Details = z.looseObject({
  policy_id: z.string(),
  name: z.string(),
  /** For a policy of a family, the family's definition with the overrides laid over it. */
  definition: z.string().optional(),
  description: z.string().optional(),
  is_default: z.boolean().default(false),
  max_clusters_per_user: z.number().optional(),
  policy_family_id: z.string().optional(),
  policy_family_definition_overrides: z.string().optional(),
});

export type PolicyDetails = z.infer<typeof Details>;

export type UsablePolicies = Pick<Policies, "usable">;

export class Policies {
  readonly cache: ReadCache<PolicyDetails>;
  /** For work that writes nothing, and may therefore use what this run has read already. */
  readonly asLastRead: UsablePolicies = { usable: (id) => this.usable(id, "read") };

  constructor(private readonly http: Http) {
    const List = z.object({ policies: z.array(Details).default([]) });
    this.cache = new ReadCache(http.runtime, {
      one: (id) =>
        unlessMissing(isMissing, http.json({ method: "GET", path: `${BASE}/get`, query: { policy_id: id } }, Details)),
      all: async (readOptions) =>
        (await http.json({ method: "GET", path: `${BASE}/list`, ...readOptions }, List)).policies,
      idOf: (policy) => policy.policy_id,
    });
  }

  /** The policy as it is now, unless it is gone or the caller may not use it. */
  usable(id: string, phase = "update"): Promise<PolicyDetails | undefined> {
    const isForbidden = (error: unknown): boolean => error instanceof ServiceError && error.status === 403;
    return unlessMissing(isForbidden, this.cache.read(id, { phase }));
  }

  async create(fields: object): Promise<string> {
    const call = { method: "POST", path: `${BASE}/create`, body: fields, once: true } as const;
    return (await this.http.json(call, z.object({ policy_id: z.string() }))).policy_id;
  }

  async edit(id: string, fields: object): Promise<void> {
    await this.http.send({ method: "POST", path: `${BASE}/edit`, body: { ...fields, policy_id: id } });
  }

  async remove(id: string): Promise<void> {
    await unlessMissing(isMissing, this.http.send({ method: "POST", path: `${BASE}/delete`, body: { policy_id: id } }));
  }
}

export const policiesOf = perClient((http) => new Policies(http));
