import { z } from "zod";
import { ReadCache } from "../read-cache";
import { isMissing } from "../databricks";
import type { Http } from "../http";
import { unlessMissing } from "../missing";
import { perClient } from "../per-client";

const BASE = "/api/2.0/instance-pools";

const Details = z.looseObject({
  instance_pool_id: z.string(),
  instance_pool_name: z.string(),
  node_type_id: z.string().optional(),
  state: z.string().default("ACTIVE"),
  default_tags: z.record(z.string(), z.string()).default({}),
  stats: z
    .object({
      used_count: z.number().default(0),
      idle_count: z.number().default(0),
      pending_used_count: z.number().default(0),
      pending_idle_count: z.number().default(0),
    })
    .prefault({}),
});

export type PoolDetails = z.infer<typeof Details>;

const List = z.object({ instance_pools: z.array(Details).default([]) });

const exists = (pool: PoolDetails | undefined): boolean => pool?.state !== "DELETED";

export class Pools {
  readonly cache: ReadCache<PoolDetails>;

  constructor(private readonly http: Http) {
    this.cache = new ReadCache(http.runtime, {
      async one(id) {
        const call = { method: "GET", path: `${BASE}/get`, query: { instance_pool_id: id } } as const;
        const pool = await unlessMissing(isMissing, http.json(call, Details));
        return exists(pool) ? pool : undefined;
      },
      all: async (readOptions) =>
        (await http.json({ method: "GET", path: `${BASE}/list`, ...readOptions }, List)).instance_pools.filter(exists),
      idOf: (pool) => pool.instance_pool_id,
    });
  }

  async create(fields: object): Promise<string> {
    const call = { method: "POST", path: `${BASE}/create`, body: fields, once: true } as const;
    return (await this.http.json(call, z.object({ instance_pool_id: z.string() }))).instance_pool_id;
  }

  async edit(id: string, fields: object): Promise<void> {
    await this.http.send({ method: "POST", path: `${BASE}/edit`, body: { ...fields, instance_pool_id: id } });
  }

  async remove(id: string): Promise<void> {
    const call = { method: "POST", path: `${BASE}/delete`, body: { instance_pool_id: id } } as const;
    await unlessMissing(isMissing, this.http.send(call));
  }
}

export const poolsOf = perClient((http) => new Pools(http));
