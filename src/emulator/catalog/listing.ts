import { z } from "zod";
import { flag, integer, readFields } from "../kernel/fields";
import { type Page, pageOf } from "../kernel/paging";
import type { Actor } from "./actor";
import { isBound } from "./bindings";
import { holds, mayRead } from "./rights";
import type { Securable } from "./securable";

const PAGE_SIZE = 100;
const FIRST_PAGE = "first";

const Paging = z.object({ max_results: integer(0).optional(), page_token: z.string().optional() });
const Filters = z.object({ include_unbound: flag.default(false), include_browse: flag.default(false) });

/** Without `max_results` there is one page. With 0, the server picks the size. */
export function pageIn<Item>({ unity }: Actor, items: Item[], query: unknown, serverSize = PAGE_SIZE): Page<Item> {
  const { max_results, page_token } = readFields(Paging, query);
  if (max_results === undefined && !page_token) return { items };
  if (!page_token && unity.switches.catalogPagesStartEmpty) return { items: [], next: FIRST_PAGE };
  const size = Math.min(max_results || serverSize, serverSize);
  return pageOf(items, size, page_token === FIRST_PAGE ? undefined : page_token);
}

/** What the caller may not see is dropped after paging, so a page can be empty and still carry a token. */
export function visiblePage(actor: Actor, items: Securable[], query: unknown): Page<Securable> {
  const { include_unbound, include_browse } = readFields(Filters, query);
  const isVisible = (item: Securable): boolean =>
    (include_unbound || isBound(actor, item)) &&
    (mayRead(actor, item) || (include_browse && holds(actor, item, "BROWSE")));
  const page = pageIn(actor, items, query);
  return { ...page, items: page.items.filter(isVisible) };
}
