import _ from "lodash";
import { z } from "zod";
import { addCollectionRoutes } from "../kernel/collection-routes";
import { readFields } from "../kernel/fields";
import type { Handler, RouteOptions } from "../kernel/router";
import { callerOf } from "./actor";
import type { Types } from "./lookup";
import { BASE, type CatalogCall, type Store, storeOf } from "./store";
import type { UnityCatalog } from "./unity-catalog";

export type AddRoute = (pattern: string, handle: Handler<CatalogCall>, options?: RouteOptions) => void;

/** Adds workspace routes that need a metastore. */
export function catalogRoute(unity: UnityCatalog): AddRoute {
  return (pattern, handle, options) =>
    unity.kernel.workspaceRoute(
      pattern,
      (call) => handle({ ...call, metastore: unity.requireAttachedTo(call.workspace), actor: callerOf(unity, call) }),
      options,
    );
}

const COLLECTIONS: [path: string, listField: string, types: Types][] = [
  ["catalogs", "catalogs", ["catalog"]],
  ["schemas", "schemas", ["schema"]],
  ["volumes", "volumes", ["volume"]],
  ["models", "registered_models", ["model"]],
  ["storage-credentials", "storage_credentials", ["storageCredential"]],
  ["external-locations", "external_locations", ["externalLocation"]],
  ["connections", "connections", ["connection"]],
];

const Purpose = z.object({ purpose: z.enum(["SERVICE", "STORAGE"]).optional() });

/** `credentials` holds those of either purpose, and knows nothing of Cloudflare. */
function credentialStore(): Store<CatalogCall> {
  const both = storeOf(["serviceCredential", "storageCredential"]);
  const byPurpose = { SERVICE: storeOf(["serviceCredential"]), STORAGE: storeOf(["storageCredential"]) };
  const named = (sent: unknown): Store<CatalogCall> => {
    const { purpose } = readFields(Purpose, sent);
    return purpose ? byPurpose[purpose] : both;
  };
  return {
    ...both,
    list: (call) => named(call.query).list(call),
    create: (sent, call) => named(sent).create(_.omit(sent, "cloudflare_api_token"), call),
    update: (item, sent, call) => both.update(item, _.omit(sent, "cloudflare_api_token"), call),
  };
}

export function addSecurableRoutes(route: AddRoute): void {
  const add = (path: string, listField: string, store: Store<CatalogCall>): void =>
    addCollectionRoutes(route, { path: `${BASE}/${path}`, listField, update: "PATCH" }, () => store);
  for (const [path, listField, types] of COLLECTIONS) add(path, listField, storeOf(types));
  add("credentials", "credentials", credentialStore());

  // Tables and functions are made by SQL, which handles stand in for.
  const exceptCreate: AddRoute = (pattern, handle) => {
    if (!pattern.startsWith("POST")) route(pattern, handle);
  };
  for (const type of ["table", "function"] as const) {
    addCollectionRoutes(exceptCreate, { path: `${BASE}/${type}s`, listField: `${type}s` }, () => storeOf([type]));
  }
}
