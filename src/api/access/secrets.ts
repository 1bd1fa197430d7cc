import { memoize } from "lodash";
import { z } from "zod";
import { ReadCache } from "../read-cache";
import { isMissing } from "../databricks";
import type { ServiceError } from "../errors";
import type { Call, Http, Query } from "../http";
import { unlessMissing } from "../missing";
import { perClient } from "../per-client";
import { confirmRemoval } from "./confirm";

const BASE = "/api/2.0/secrets";
const quota = { name: "secrets", calls: 1100, perSeconds: 60 } as const;

const Scope = z.object({
  name: z.string(),
  keyvault_metadata: z.object({ resource_id: z.string(), dns_name: z.string() }).optional(),
});
const Key = z.object({ key: z.string(), last_updated_timestamp: z.coerce.number() });
const Acl = z.object({ principal: z.string(), permission: z.string() });

export type ScopeDetails = z.infer<typeof Scope>;
export type KeyDetails = z.infer<typeof Key>;
export type Acl = z.infer<typeof Acl>;

/** A principal that was just made may be unknown to this service for a while. */
const NEW_PRINCIPAL = {
  when: (error: ServiceError): boolean => isMissing(error) && !/^scope /i.test(error.detail),
  forSeconds: 60,
};

/** Secret scopes, their keys and their ACLs. Each cache goes by the name in lower case. */
export class SecretStore {
  readonly scopes: ReadCache<ScopeDetails>;

  /** A scope that is gone has none. */
  readonly keys: (scope: string) => ReadCache<KeyDetails> = memoize((scope: string) =>
    this.cache("list", "secrets", Key, ({ key }) => key, { scope }),
  );

  readonly acls: (scope: string) => ReadCache<Acl> = memoize((scope: string) =>
    this.cache("acls/list", "items", Acl, ({ principal }) => principal, { scope }),
  );

  constructor(readonly http: Http) {
    this.scopes = this.cache("scopes/list", "scopes", Scope, ({ name }) => name);
  }

  createScope(fields: object): Promise<void> {
    return this.post("scopes/create", fields, { once: true });
  }

  async deleteScope(scope: string): Promise<void> {
    await unlessMissing(isMissing, this.post("scopes/delete", { scope }));
    await this.confirmGone(this.scopes, scope);
  }

  /** Overwrites in silence. */
  put(
    scope: string,
    key: string,
    value: string | { readonly base64: string },
    options: Pick<Call, "once"> = {},
  ): Promise<void> {
    const content = typeof value === "string" ? { string_value: value } : { bytes_value: value.base64 };
    return this.post("put", { scope, key, ...content }, options);
  }

  async deleteSecret(scope: string, key: string): Promise<void> {
    await unlessMissing(isMissing, this.post("delete", { scope, key }));
    await this.confirmGone(this.keys(scope), key);
  }

  /** `undefined` removes the entry. The service may accept the call and then lose it. */
  sendAcl(scope: string, principal: string, permission: string | undefined): Promise<void> {
    return permission === undefined
      ? unlessMissing(isMissing, this.post("acls/delete", { scope, principal }))
      : this.post("acls/put", { scope, principal, permission }, { retry: NEW_PRINCIPAL });
  }

  private confirmGone<T>(among: ReadCache<T>, name: string): Promise<void> {
    return confirmRemoval(this.http.runtime, "the delete", async () => !(await among.fresh(name.toLowerCase())));
  }

  private async post(name: string, body: object, options?: Pick<Call, "once" | "retry">): Promise<void> {
    await this.http.send({ method: "POST", path: `${BASE}/${name}`, body, quota, ...options });
  }

  /** These objects are only ever listed. */
  private cache<T>(
    name: string,
    field: string,
    item: z.ZodType<T>,
    nameOf: (item: T) => string,
    query?: Query,
  ): ReadCache<T> {
    const List = z.object({ [field]: z.array(item).default([]) });
    const idOf = (each: T): string => nameOf(each).toLowerCase();
    const all = async (): Promise<T[]> => {
      const listing = this.http.json({ method: "GET", path: `${BASE}/${name}`, query, quota }, List);
      return (await (query ? unlessMissing(isMissing, listing) : listing))?.[field] ?? [];
    };
    return new ReadCache(this.http.runtime, {
      all,
      idOf,
      one: async (id) => (await all()).find((each) => idOf(each) === id),
    });
  }
}

export const secretStoreOf = perClient((http) => new SecretStore(http));
