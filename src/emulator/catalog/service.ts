import type { Kernel } from "../kernel/kernel";
import type { Service } from "../kernel/service";
import type { Workspace } from "../kernel/workspace";
import { addAccessRoutes } from "./access-routes";
import { addDataRoutes } from "./data-routes";
import { catalogHandles } from "./handles";
import { addMetastoreRoutes } from "./metastore-routes";
import { addSecurableRoutes, catalogRoute } from "./routes";
import { durations, switches } from "./settings";
import type { LostData } from "./state";
import { unityCatalogOf } from "./unity-catalog";

export type { RegisteredModelHandle, SecurableHandle, VolumeHandle } from "./handles";
export type { LostData } from "./state";

/** Unity Catalog: metastores, all that they hold, and its grants. It starts after the account. */
export const catalog = {
  switches,
  durations,
  start(kernel: Kernel) {
    const unity = unityCatalogOf(kernel);
    const route = catalogRoute(unity);
    addMetastoreRoutes(unity);
    addSecurableRoutes(route);
    addAccessRoutes(route);
    addDataRoutes(route);
    return {
      handles: {
        /** Every managed table, file of a managed volume and model version that an API call has destroyed. */
        lostData: (): LostData[] => [...unity.lost],
        /** There is no file under this URL, so a read-only location there fails validation. Returns an undo. */
        emptyStorage(url: string): () => void {
          unity.emptyStorage.add(url);
          return () => void unity.emptyStorage.delete(url);
        },
      },
      workspaceHandles: (workspace: Workspace) => catalogHandles(unity, workspace),
    };
  },
} satisfies Service;

/** Names the clients with which programs sign in. If asked, it gives the default workspace a metastore, and returns its id. */
export function setUpCatalog(kernel: Kernel, clientIds: string[], withMetastore = false): string | undefined {
  const unity = unityCatalogOf(kernel);
  unity.deployerClients.push(...clientIds);
  if (!withMetastore) return undefined;
  const id = kernel.ids.uuid();
  unity.account.metastores.all.push({ id });
  unity.attach(kernel.defaultWorkspace, id);
  // Its contents are made now, so that they have the same ids after every reset.
  unity.metastores();
  return id;
}
