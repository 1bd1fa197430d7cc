import { z } from "zod";
import { ReadCache, type ReadOptions } from "./read-cache";
import { isMissing } from "./databricks";
import { type Call, type Http, path, type Query } from "./http";
import { unlessMissing } from "./missing";
import { allPages, type OnPage, type Page } from "./pages";
import { perClient } from "./per-client";
import type { AccountAddress } from "./sign-in/address";

/** An object as the service gives it. */
export type RestObject = Readonly<Record<string, unknown>>;

/** The usual routes of a Databricks service, as data. */
export interface RestRoutes<T extends RestObject = RestObject> {
  /** From the origin on. In an account, it follows `/api/2.0/accounts/{id}`. An object's path adds its id to this. */
  readonly path: string;
  /** The field whose value names an object in a path. */
  readonly idField: string;
  /** The fields that callers read from an answer. Default: none but the id. */
  readonly schema?: z.ZodType<T>;
  /** The field of a list's answer that holds a page of objects. Without it, the answer is a bare array of them all. */
  readonly listField?: string;
  /** What a list asks for, such as its parent and the size of its pages. */
  readonly listQuery?: Query;
  /** How many objects a page of the list holds. Default: all of them. */
  readonly pageSize?: number;
  /** How many objects a refresh reads one by one before it makes a list. Default: a few. */
  readonly singleReadsFirst?: number;
  /** The field that wraps the object in the body of a create or an update. */
  readonly requestWrapper?: string;
  /** Refusals of a create or an update that pass, such as those of a role that its cloud has not spread yet. */
  readonly retryWrite?: Call["retry"];
  /** Refusals of a delete that pass, such as those of an object that was in use a moment ago. */
  readonly retryDelete?: Call["retry"];
}

const NextPage = z.looseObject({ next_page_token: z.string().nullish() });

/** The calls on one kind of object. */
export class RestCollection<T extends RestObject = RestObject> {
  readonly cache: ReadCache<T>;
  private readonly path: string;
  private readonly schema: z.ZodType<T>;

  constructor(
    readonly http: Http,
    private readonly routes: RestRoutes<T>,
    readonly account?: Pick<AccountAddress, "accountId">,
  ) {
    this.path = (account ? path`/api/2.0/accounts/${account.accountId}` : "") + routes.path;
    this.schema = routes.schema ?? (z.looseObject({ [routes.idField]: z.string() }) as unknown as z.ZodType<T>);
    this.cache = new ReadCache(http.runtime, {
      one: (id, readOptions) => this.get(id, readOptions),
      all: (readOptions, onPage) => this.list(readOptions, onPage),
      idOf: (object) => this.idOf(object),
      pageSize: routes.pageSize,
      singleReadsFirst: routes.singleReadsFirst,
    });
  }

  idOf(object: T): string {
    return String(object[this.routes.idField]);
  }

  /** The object that an answer holds, if it holds one. */
  objectIn(answer: unknown): T | undefined {
    return this.schema.safeParse(answer).data;
  }

  /** One read of the object, which is shared with no other. */
  get(id: string, readOptions?: ReadOptions): Promise<T | undefined> {
    return unlessMissing(isMissing, this.http.json({ ...this.at("GET", id), ...readOptions }, this.schema));
  }

  create(fields: object, retry = this.routes.retryWrite): Promise<T> {
    const call = { method: "POST", path: this.path, body: this.wrapped(fields), once: true, retry } as const;
    return this.http.json(call, this.schema);
  }

  /** Gives the answer as it came. */
  async update(
    method: "PUT" | "PATCH",
    id: string,
    fields: object,
    more?: Pick<Call, "query" | "once" | "retry">,
  ): Promise<unknown> {
    const call = { ...this.at(method, id), body: this.wrapped(fields), retry: this.routes.retryWrite, ...more };
    return (await this.http.send(call)).body;
  }

  /** An object that is already gone is a success. */
  async remove(id: string, query?: Query): Promise<void> {
    await unlessMissing(isMissing, this.http.send({ ...this.at("DELETE", id), query, retry: this.routes.retryDelete }));
  }

  list(readOptions?: ReadOptions, onPage?: OnPage<T>): Promise<T[]> {
    const { listField, listQuery } = this.routes;
    const call = { method: "GET", path: this.path, ...readOptions } as const;
    const objects = z.array(this.schema);
    if (listField === undefined) return this.http.json({ ...call, query: listQuery }, objects);
    const page = NextPage.extend({ [listField]: objects.optional() });
    const fetchPage = async (page_token?: string): Promise<Page<T>> => {
      const answer = await this.http.json({ ...call, query: { ...listQuery, page_token } }, page);
      return {
        items: answer[listField] ?? [],
        next: (answer.next_page_token ?? undefined) as string | undefined,
      };
    };
    return allPages(listField.replaceAll("_", " "), fetchPage, onPage);
  }

  private wrapped(fields: object): object {
    const { requestWrapper } = this.routes;
    return requestWrapper === undefined ? fields : { [requestWrapper]: fields };
  }

  private at(method: Call["method"], id: string): Call {
    return { method, path: this.path + path`/${id}` };
  }
}

/** Gives each workspace or account one collection on these routes, so that its resources share their reads. */
export function restCollection<T extends RestObject = RestObject>(
  routes: RestRoutes<T>,
): (http: Http, account?: Pick<AccountAddress, "accountId">) => RestCollection<T> {
  const madeFor = perClient((): { collection?: RestCollection<T> } => ({}));
  return (http, account) => (madeFor(http).collection ??= new RestCollection(http, routes, account));
}
