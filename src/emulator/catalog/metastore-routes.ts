import _ from "lodash";
import { z } from "zod";
import { regionOf } from "../account/workspace-fields";
import { addCollectionRoutes } from "../kernel/collection-routes";
import { readFields } from "../kernel/fields";
import type { AccountCall } from "../kernel/kernel";
import { Refusal } from "../kernel/reply";
import type { Handler } from "../kernel/router";
import { isWire } from "../kernel/wire";
import { type Actor, callerOf } from "./actor";
import { denied, missing } from "./errors";
import { pageIn } from "./listing";
import { isMetastoreAdmin } from "./rights";
import { catalogRoute } from "./routes";
import type { Securable } from "./securable";
import { BASE, type CatalogCall, commonStore, type Store, storeOf } from "./store";
import type { UnityCatalog } from "./unity-catalog";
import { viewOf } from "./view";
import { create } from "./writes";

type Call = AccountCall & { actor: Actor };

const InRegion = z.object({ region: z.string().min(1) });

function requireAccountAdmin({ principal }: Call): void {
  if (!principal.isAdmin) throw denied("This API is disabled for users without account admin status.");
}

function findMetastore(unity: UnityCatalog, actor: Actor, id: string): Securable {
  const metastore = unity.metastores().find((each) => each.id === id);
  if (!metastore) throw missing(actor, "metastore", id);
  return metastore;
}

const metastoreStoreOf = (unity: UnityCatalog): Store<Call> => ({
  ...commonStore,
  list(call) {
    requireAccountAdmin(call);
    return unity.metastores();
  },
  page: (items, { actor, query }) => (actor.workspace ? pageIn(actor, items, query) : { items }),
  get(id, { actor }) {
    const metastore = findMetastore(unity, actor, id);
    if (!isMetastoreAdmin(actor, metastore)) throw denied(`User is not an owner of Metastore '${metastore.name}'.`);
    return metastore;
  },
  create(sent, call) {
    requireAccountAdmin(call);
    const { workspace } = call.actor;
    const region = workspace
      ? (sent.region ?? regionOf(unity.account.workspaces.get(workspace.id).fields))
      : readFields(InRegion, sent).region;
    // This fills in the listed metastores, whose names are taken.
    unity.metastores();
    return create(call.actor, "metastore", undefined, { ...sent, region });
  },
  view: (item, { actor }) => viewOf(actor, item),
});

function addWorkspaceRoutes(unity: UnityCatalog): void {
  const { kernel, account } = unity;
  const metastoreStore = metastoreStoreOf(unity);
  addCollectionRoutes(
    (pattern, handle: Handler<Call>) =>
      kernel.workspaceRoute(pattern, (call) => handle({ ...call, actor: callerOf(unity, call) })),
    { path: `${BASE}/metastores`, listField: "metastores", update: "PATCH" },
    () => metastoreStore,
  );
  catalogRoute(unity)(`GET ${BASE}/metastore_summary`, ({ actor, metastore }) => viewOf(actor, metastore));
  kernel.workspaceRoute(`GET ${BASE}/current-metastore-assignment`, ({ workspace }) => ({
    workspace_id: BigInt(workspace.id),
    metastore_id: unity.requireAttachedTo(workspace).id,
    default_catalog_name: account.metastores.attachments.get(account.workspaces.get(workspace.id))?.defaultCatalogName,
  }));
}

/** The account's routes cannot rename, and cannot force an update. */
function addAccountRoutes(unity: UnityCatalog): void {
  const { account } = unity;
  const metastoreStore = metastoreStoreOf(unity);
  const route = (pattern: string, handle: Handler<AccountCall>): void =>
    account.route(pattern, (call) => {
      try {
        return handle(call);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        // The account reports errors in a form of its own.
        const { error_code } = JSON.parse(error.reply.body.toString()) as { error_code: string };
        throw account.refusal(error.reply.status, error_code, error.message);
      }
    });
  const wrappedIn = (field: string) => ({ requestWrapper: field, answerWrapper: field, update: "PUT" }) as const;
  addCollectionRoutes(
    (pattern, handle: Handler<Call>) =>
      route(pattern, (call) => handle({ ...call, actor: { ...callerOf(unity, call), hasAllRights: true } })),
    { path: "metastores", listField: "metastores", ...wrappedIn("metastore_info") },
    (): Store<Call> => ({
      ...metastoreStore,
      update: (item, sent, call) => metastoreStore.update(item, _.omit(sent, "new_name"), call),
    }),
  );
  route("GET metastores/:id/workspaces", (call) => {
    const { id } = findMetastore(unity, callerOf(unity, call), call.params.id ?? "");
    const attached = account.workspaces
      .all()
      .filter((each) => account.metastores.attachments.get(each)?.metastoreId === id);
    return attached.length > 0 ? { workspace_ids: attached.map((each) => BigInt(each.id)) } : {};
  });

  const credentials = storeOf(["storageCredential"]);
  addCollectionRoutes(
    (pattern, handle: Handler<CatalogCall>) =>
      route(pattern, (call) => {
        const actor = callerOf(unity, call);
        return handle({ ...call, actor, metastore: findMetastore(unity, actor, call.params.id ?? "") });
      }),
    { path: "metastores/:id/storage-credentials", listField: "storage_credentials", ...wrappedIn("credential_info") },
    ({ body }): Store<CatalogCall> => {
      const beside = { skip_validation: isWire(body) ? body.skip_validation : undefined };
      return {
        ...credentials,
        create: (sent, call) => credentials.create({ ...sent, ...beside }, call),
        update: (item, sent, call) =>
          credentials.update(item, { ..._.omit(sent, "new_name", "force"), ...beside }, call),
      };
    },
  );
}

export function addMetastoreRoutes(unity: UnityCatalog): void {
  addWorkspaceRoutes(unity);
  addAccountRoutes(unity);
}
