import { collectionHandles, type CollectionHandles, type ObjectHandle } from "../kernel/collection-handles";
import { asReceived, type Wire } from "../kernel/wire";
import type { Workspace } from "../kernel/workspace";
import { viewOf } from "./view";
import type { Warehouse } from "./warehouse";
import { warehousesOf } from "./warehouses";

/** A SQL warehouse. Each action is complete when it returns. As in the API, `edit` starts or restarts it. */
export interface WarehouseHandle extends ObjectHandle {
  /** Such as `RUNNING` or `STOPPED`. */
  readonly state: string;
  /** Its tags, as a map. */
  readonly tags: Record<string, string>;
  /** How often it was started while stopped, by an edit too. */
  readonly starts: number;
  /** How often an edit restarted it. */
  readonly restarts: number;
  start(): void;
  stop(): void;
}

export interface WarehouseHandles extends CollectionHandles<WarehouseHandle> {
  /** Every start from now on ends in `STOPPED`, with this in `health.summary`. Returns a function that fixes the fault. */
  failStarts(summary: string): () => void;
}

export function warehouseHandles(workspace: Workspace): WarehouseHandles {
  const all = warehousesOf(workspace);
  const handleOf = (warehouse: Warehouse): WarehouseHandle => {
    const act = (action: () => void): void => {
      warehouse.complete();
      action();
      warehouse.complete();
    };
    return {
      id: warehouse.id,
      get name() {
        return warehouse.settings.name;
      },
      get fields() {
        return asReceived(viewOf(all, warehouse));
      },
      get state() {
        return warehouse.state;
      },
      get tags() {
        return Object.fromEntries(warehouse.settings.tags.custom_tags.map(({ key, value = "" }) => [key, value]));
      },
      get starts() {
        return warehouse.starts;
      },
      get restarts() {
        return warehouse.restarts;
      },
      edit: (fields) => act(() => all.edit(warehouse, { ...warehouse.settings, ...fields })),
      start: () => act(() => all.start(warehouse)),
      stop: () => act(() => all.stop(warehouse)),
      delete: () => act(() => all.delete(warehouse)),
    };
  };
  const add = (fields: Wire): Warehouse => {
    const warehouse = all.create(fields, workspace.kernel.someoneElse.name);
    warehouse.complete();
    return warehouse;
  };
  return {
    ...collectionHandles("SQL warehouse", { list: () => all.existing(), add }, handleOf),
    failStarts(summary) {
      all.failure = summary;
      return () => void (all.failure = undefined);
    },
  };
}
