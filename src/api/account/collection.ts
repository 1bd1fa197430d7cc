import { z } from "zod";
import { ReadCache } from "../read-cache";
import { isMissing } from "../databricks";
import { ServiceError } from "../errors";
import { type Call, type Http, path } from "../http";
import { unlessMissing } from "../missing";

export type Entry = Readonly<Record<string, unknown>>;

/** An int64, which arrives as a number or, if that would lose digits, as text. */
export const int64 = z.union([z.number(), z.string()]).transform(String);

/** A role that AWS has not spread yet is refused in the same words as a wrong one. */
export const isRoleRefused = (error: unknown): boolean =>
  error instanceof ServiceError && /Failed credentials? validation checks/i.test(error.detail);

/** A network that is in use has been seen to give a bare 409. */
export const isInUse = (error: unknown): boolean =>
  error instanceof ServiceError && (error.status === 409 || error.code === "INVALID_STATE");

const WHILE_ROLE_SPREADS = { when: isRoleRefused, forSeconds: 120 };

/** One kind of object under an account's path. They all have the same calls, and lists with no pages. */
export class Collection<T extends Entry> {
  readonly cache: ReadCache<T>;

  constructor(
    private readonly http: Http,
    private readonly base: string,
    private readonly schema: z.ZodType<T>,
    readonly idOf: (entry: T) => string,
  ) {
    this.cache = new ReadCache(http.runtime, {
      one: (id, readOptions) => unlessMissing(isMissing, http.json({ ...this.at("GET", id), ...readOptions }, schema)),
      all: (readOptions) => http.json({ method: "GET", path: base, ...readOptions }, z.array(schema)),
      idOf,
    });
  }

  create(body: object): Promise<T> {
    const call = { method: "POST", path: this.base, body, once: true, retry: WHILE_ROLE_SPREADS } as const;
    return this.http.json(call, this.schema);
  }

  /** Gives the object as it is stored, if the answer holds it. */
  async overwrite(id: string, body: object): Promise<T | undefined> {
    return this.schema.safeParse((await this.http.send({ ...this.at("PUT", id), body })).body).data;
  }

  /** GCP needs the mask, and AWS passes over it. */
  async patch(id: string, body: object): Promise<void> {
    const query = { update_mask: Object.keys(body).join(",") };
    await this.http.send({ ...this.at("PATCH", id), body, query, once: true, retry: WHILE_ROLE_SPREADS });
  }

  /** A workspace that has just let go of the object may hold it a little longer. */
  async remove(id: string): Promise<void> {
    const retry = { when: isInUse, forSeconds: 30 };
    await unlessMissing(isMissing, this.http.send({ ...this.at("DELETE", id), retry }));
  }

  private at(method: Call["method"], id: string): Call {
    return { method, path: this.base + path`/${id}` };
  }
}
