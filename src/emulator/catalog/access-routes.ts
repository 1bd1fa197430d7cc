import _ from "lodash";
import { z } from "zod";
import { flag, integer, readFields } from "../kernel/fields";
import { invalidParameter } from "../kernel/reply";
import { unlessEmpty, type Wire } from "../kernel/wire";
import { bindingViews, changeBindings } from "./bindings";
import { missing } from "./errors";
import { type Assignment, assignmentsOf, changeGrants, visibleGrants } from "./grants";
import { pageIn } from "./listing";
import { find, locate, type Types } from "./lookup";
import { granteeNamed } from "./principal-lookup";
import type { Grantee } from "./principals";
import { isApplicable } from "./privileges";
import { requireManage } from "./rights";
import type { AddRoute } from "./routes";
import type { Securable } from "./securable";
import { BASE, type CatalogCall } from "./store";
import { TYPES } from "./types";

const MIN_PAGE_SIZE = 150;

/** What each `{type}` in a path stands for. A model is addressed as a function. */
const PATH_TYPES = new Map<string, Types>([
  ["metastore", ["metastore"]],
  ["catalog", ["catalog"]],
  ["schema", ["schema"]],
  ["table", ["table"]],
  ["volume", ["volume"]],
  ["function", ["function", "model"]],
  ["external_location", ["externalLocation"]],
  ["storage_credential", ["storageCredential"]],
  ["credential", ["serviceCredential", "storageCredential"]],
  ["connection", ["connection"]],
]);

const pageSize = integer(0)
  .refine((size) => size === 0 || size >= MIN_PAGE_SIZE, `expected 0, or at least ${MIN_PAGE_SIZE}`)
  .optional();
const Query = z.object({ principal: z.string().optional(), max_results: pageSize, page_size: pageSize });
const Answer = z.object({ omit_permissions_in_response: flag.default(false) });

function typesIn({ params: { type = "" } }: CatalogCall): Types {
  const types = PATH_TYPES.get(type.toLowerCase());
  if (!types) throw invalidParameter(`${type} is not a valid securable type`);
  return types;
}

function grantedOn(call: CatalogCall): Securable {
  const {
    actor,
    metastore,
    params: { name = "" },
  } = call;
  const types = typesIn(call);
  if (types[0] !== "metastore") return find(actor, metastore, types, name);
  if (name !== metastore.id) throw missing(actor, "metastore", name);
  return metastore;
}

/** The size of a page counts privileges, and a principal is never split. */
function inPages<Entry extends { privileges: unknown[] }>(entries: Entry[], size: number): Entry[][] {
  const pages: Entry[][] = [];
  let room = 0;
  for (const entry of entries) {
    if (entry.privileges.length > room) {
      pages.push([]);
      room = size;
    }
    pages.at(-1)?.push(entry);
    room -= entry.privileges.length;
  }
  return pages;
}

type Reader = (
  call: CatalogCall,
  item: Securable,
  only?: Grantee,
) => (Omit<Assignment, "privileges"> & { privileges: unknown[] })[];

const direct: Reader = ({ actor }, item, only) => assignmentsOf(actor, visibleGrants(actor, item), only);

const effective: Reader = ({ actor }, item, only) => {
  const held = item.lineage.flatMap((level) => {
    const from = level !== item && {
      inherited_from_type: level.type.toUpperCase(),
      inherited_from_name: level.fullName,
    };
    return assignmentsOf(actor, visibleGrants(actor, level), only).flatMap(({ principal = "", privileges }) =>
      privileges
        .filter((name) => isApplicable(item.type, name))
        .map((privilege) => ({ principal, privilege, ...from })),
    );
  });
  return _.map(_.groupBy(held, "principal"), (entries, principal) => ({
    principal,
    privileges: entries.map((entry) => _.omit(entry, "principal")),
  }));
};

/** Those who do not manage the object may ask for their own grants only. */
function readGrants(call: CatalogCall, read: Reader, sizeField: "max_results" | "page_size"): Wire {
  const { actor, query } = call;
  const item = grantedOn(call);
  const { principal, [sizeField]: size } = readFields(Query, query);
  const only = principal ? granteeNamed(actor, principal) : undefined;
  if (only !== actor.identity) requireManage(actor, item);
  const pages = inPages(read(call, item, only), size || MIN_PAGE_SIZE);
  const { items, next } = pageIn(actor, pages, { max_results: size, page_token: query.page_token }, 1);
  return { privilege_assignments: unlessEmpty(items.flat()), next_page_token: next };
}

/** The binding routes work from a workspace that is not bound. */
function boundObject(call: CatalogCall): Securable {
  const types = typesIn(call);
  if (TYPES[types[0]].isolationPrefix === undefined)
    throw invalidParameter(`A ${TYPES[types[0]].label} has no bindings.`);
  const item = locate(call.actor, call.metastore, types, call.params.name ?? "");
  requireManage(call.actor, item);
  return item;
}

/** The routes of grants and of workspace bindings. */
export function addAccessRoutes(route: AddRoute): void {
  route(`GET ${BASE}/permissions/:type/:name`, (call) => readGrants(call, direct, "max_results"));
  route(`GET ${BASE}/privilege-assignments/:type/:name`, (call) => readGrants(call, direct, "page_size"));
  route(`GET ${BASE}/effective-permissions/:type/:name`, (call) => readGrants(call, effective, "max_results"));
  route(`PATCH ${BASE}/permissions/:type/:name`, (call) => {
    const item = grantedOn(call);
    const isOmitted = readFields(Answer, call.body).omit_permissions_in_response;
    requireManage(call.actor, item);
    changeGrants(call.actor, item, call.body);
    return isOmitted ? {} : { privilege_assignments: unlessEmpty(assignmentsOf(call.actor, item.grants)) };
  });

  route(`GET ${BASE}/bindings/:type/:name`, (call) => {
    const { items, next } = pageIn(call.actor, bindingViews(boundObject(call)), call.query);
    return { bindings: unlessEmpty(items), next_page_token: next };
  });
  route(`PATCH ${BASE}/bindings/:type/:name`, (call) => {
    const item = boundObject(call);
    changeBindings(item, call.body);
    return { bindings: unlessEmpty(bindingViews(item)) };
  });
}
