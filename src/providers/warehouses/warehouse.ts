import { ServiceError } from "../../api/errors";
import {
  isDeleted,
  isStopped,
  type WarehouseDetails,
  type Warehouses,
  warehousesOf,
} from "../../api/warehouses/warehouses";
import { type WarehouseDeclaration, warehouseDefinition } from "../../resources/warehouses/warehouse";
import { restHandler } from "../factories/rest-handler";
import { type Handler, Stale } from "../handler";
import { inWorkspace } from "../scopes";
import { AWAIT_START, STOP } from "../starting";
import { requestOf, settingsOf, settingsToCreate } from "./warehouse-settings";
import { conclude, STOP_AFTER_CREATE, type WarehouseStep } from "./warehouse-states";
import { updateWarehouse } from "./warehouse-update";

export const warehouse: Handler<WarehouseDeclaration, Warehouses, WarehouseDetails> = {
  ...restHandler(warehouseDefinition, {
    scope: inWorkspace(warehousesOf),
    collection: (warehouses: Warehouses) => warehouses,
    fromAnswer: (details: WarehouseDetails) => (isDeleted(details) ? undefined : details),
  }),

  async read(step, id) {
    const raw = await step.api.cache.read(id, step);
    if (!raw || isDeleted(raw)) return undefined;
    // An edit costs a warehouse nothing if this deploy is about to stop it anyway.
    const isIdle = isStopped(raw) || step.tasks.has(STOP);
    return { value: settingsOf(raw), raw, outputs: { state: raw.state }, isIdle };
  },

  // The kind of compute that a warehouse gets unasked depends on its workspace, and so does how soon it stops.
  chosen: (_step, { value }) => ({
    ...value,
    enableServerlessCompute: undefined,
    warehouseType: undefined,
    autoStopMins: [10, 120].includes(value.autoStopMins as number) ? undefined : value.autoStopMins,
    maxNumClusters: value.maxNumClusters === (value.minNumClusters ?? 1) ? undefined : value.maxNumClusters,
  }),

  async create(step) {
    const { api, args, tasks } = step;
    const request = requestOf(settingsToCreate(step.declared));
    const id = await step.once(() => api.launch(request)).catch((error: unknown) => staleIfNameIsTaken(step, error));
    api.cache.expect(id);
    if (!args.noWait) tasks.add(AWAIT_START);
    if (args.stopAfterCreate) tasks.add(STOP_AFTER_CREATE);
    step.made(id, { state: "STARTING" });
    return { id, outputs: { state: (await conclude(step, id))?.state ?? "STARTING" } };
  },

  update: updateWarehouse,
};

/** A warehouse that is being deleted may still hold its name, so that is waited out before the create starts over. */
async function staleIfNameIsTaken(step: WarehouseStep, error: unknown): Promise<never> {
  if (!(error instanceof ServiceError) || !/already exists/i.test(error.detail)) throw error;
  const holdsName = ({ name, state }: WarehouseDetails): boolean => name === step.args.name && state === "DELETING";
  await step.wait(async () =>
    (await step.api.cache.all()).some(holdsName) ? { status: "its namesake is DELETING" } : { done: undefined },
  );
  throw new Stale(`${error.message} (A list shows only the warehouses that you may see.) Give it another name.`);
}
