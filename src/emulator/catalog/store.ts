import _ from "lodash";
import { z } from "zod";
import type { CollectionStore } from "../kernel/collection-routes";
import { flag, readFields } from "../kernel/fields";
import type { RoutedRequest } from "../kernel/router";
import type { Wire } from "../kernel/wire";
import type { Actor } from "./actor";
import { visiblePage } from "./listing";
import { find, findParent, type Types } from "./lookup";
import { mayRead } from "./rights";
import type { Securable } from "./securable";
import { browsedViewOf, listedViewOf, viewOf } from "./view";
import { create, remove, update } from "./writes";

export const BASE = "/api/2.1/unity-catalog";

/** A request, with who made it and the metastore that it reaches. */
export interface CatalogCall extends RoutedRequest {
  readonly actor: Actor;
  readonly metastore: Securable;
}

export type Store<Call> = CollectionStore<Call, Securable>;

const Query = z.object({ force: flag.default(false), include_aliases: flag.default(false) });

export const isList = ({ method, params }: RoutedRequest): boolean => method === "GET" && params.key === undefined;

/** What is the same for metastores and for all that they hold. */
export const commonStore: Pick<Store<RoutedRequest & { actor: Actor }>, "update" | "delete" | "view"> = {
  update: (item, sent, { actor }) => update(actor, item, sent),
  delete: (item, { actor, query }) => remove(actor, item, readFields(Query, query).force),
  view(item, call) {
    const { actor, query } = call;
    if (isList(call)) return mayRead(actor, item) ? listedViewOf(actor, item) : browsedViewOf(item);
    const aliases = readFields(Query, query).include_aliases ? (item.fields.aliases as Wire | undefined) : undefined;
    const listed = _.map(aliases, (version_num, alias_name) => ({ alias_name, version_num }));
    return { ...viewOf(actor, item), aliases: listed.length > 0 ? listed : undefined };
  },
};

/** The five usual calls on securables of these types. A create makes the first type. */
export function storeOf(types: Types): Store<CatalogCall> {
  const [type] = types;
  return {
    ...commonStore,
    get: (name, { actor, metastore }) => find(actor, metastore, types, name),
    create: (sent, { actor, metastore }) => create(actor, type, findParent(actor, metastore, type, sent), sent),
    list({ actor, metastore, query }) {
      // Models alone can be listed across the metastore.
      if (type === "model" && !query.catalog_name) return metastore.tree().filter((item) => item.type === type);
      const parent = findParent(actor, metastore, type, query);
      return types.flatMap((each) => parent.children(each));
    },
    page: (items, { actor, query }) => visiblePage(actor, items, query),
  };
}
