import { z } from "zod";
import { integer, readFields } from "./fields";
import { type Page, pageOf } from "./paging";
import type { Handler, RoutedRequest } from "./router";
import { isWire, type Wire } from "./wire";

/** The shape of a service's usual five routes: create, list, read, update and delete. */
export interface CollectionRoutes {
  /** An object's path adds its key to this. */
  readonly path: string;
  /** The field of a list's answer that holds a page of objects. Without it, the answer is a bare array of them all. */
  readonly listField?: string;
  /** The most objects on a page. Default: 100. */
  readonly pageSize?: number;
  /** The field that wraps the object in the body of a create or an update. */
  readonly requestWrapper?: string;
  /** The field that wraps one object in an answer. */
  readonly answerWrapper?: string;
  /** Without it, the collection has no update. */
  readonly update?: "PUT" | "PATCH";
}

/** What the routes do to a service's objects. Each throws a `Refusal` to refuse the call. */
export interface CollectionStore<Call, Item> {
  list(call: Call): Item[];
  /** Picks the page that a list asks for, if the service does not page in the usual way. */
  page?(items: Item[], call: Call): Page<Item>;
  get(key: string, call: Call): Item;
  create(sent: Wire, call: Call): Item;
  update(item: Item, sent: Wire, call: Call): void;
  /** Gives the answer, if the service sends more than `{}`. */
  delete(item: Item, call: Call): unknown;
  view(item: Item, call: Call): Wire;
  /** What a list shows of an object, where that is less than a read does. */
  viewInList?(item: Item, call: Call): Wire;
}

const PageQuery = z.object({
  page_token: z.string().optional(),
  page_size: integer(0).optional(),
  max_results: integer(0).optional(),
});

/** Adds a collection's routes. `route` says who may call them, such as `kernel.workspaceRoute`. */
export function addCollectionRoutes<Call extends RoutedRequest, Item>(
  route: (pattern: string, handle: Handler<Call>) => void,
  { path, listField, pageSize = 100, requestWrapper, answerWrapper, update }: CollectionRoutes,
  storeOf: (call: Call) => CollectionStore<Call, Item>,
): void {
  const itemOf = (call: Call): Item => storeOf(call).get(call.params.key ?? "", call);
  const sentIn = ({ body }: Call): Wire => {
    const sent = requestWrapper !== undefined && isWire(body) ? body[requestWrapper] : body;
    return isWire(sent) ? sent : {};
  };
  const answer = (item: Item, call: Call): Wire => {
    const view = storeOf(call).view(item, call);
    return answerWrapper === undefined ? view : { [answerWrapper]: view };
  };

  route(`POST ${path}`, (call) => answer(storeOf(call).create(sentIn(call), call), call));
  route(`GET ${path}/:key`, (call) => answer(itemOf(call), call));
  route(`DELETE ${path}/:key`, (call) => storeOf(call).delete(itemOf(call), call));
  route(`GET ${path}`, (call) => {
    const store = storeOf(call);
    const viewOf = (item: Item): Wire => store.viewInList?.(item, call) ?? store.view(item, call);
    if (listField === undefined) return store.list(call).map(viewOf);
    const { page_token, page_size, max_results } = readFields(PageQuery, call.query);
    const all = store.list(call);
    const size = Math.min(page_size || max_results || pageSize, pageSize);
    const { items, next } = store.page?.(all, call) ?? pageOf(all, size, page_token);
    // The services leave an empty list out of the answer.
    const views = items.length > 0 ? items.map(viewOf) : undefined;
    return { [listField]: views, next_page_token: next };
  });
  if (update === undefined) return;
  route(`${update} ${path}/:key`, (call) => {
    const item = itemOf(call);
    storeOf(call).update(item, sentIn(call), call);
    return answer(item, call);
  });
}
