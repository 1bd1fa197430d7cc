import _ from "lodash";
import { invalidState, refusal } from "../kernel/reply";
import type { Wire } from "../kernel/wire";
import { perWorkspace, type Workspace } from "../kernel/workspace";
import { admit, type Settings, type Switches } from "./fields";
import { switches } from "./settings";
import { Warehouse } from "./warehouse";

const SCALING = ["name", "min_num_clusters", "max_num_clusters"];

/** The SQL warehouses of one workspace. Each method throws a `Refusal` to refuse the call. */
export class Warehouses {
  /** While it is set, every start fails for this reason. */
  failure: string | undefined;
  readonly on: Switches;
  readonly #all: Warehouse[] = [];

  constructor(readonly workspace: Workspace) {
    this.on = workspace.kernel.switches(switches);
  }

  /** Those that the API shows, which may include deleted ones. */
  shown(): Warehouse[] {
    return this.#all.filter(({ isDeleted }) => !isDeleted || !this.on.deletedWarehousesAreMissing);
  }

  existing(): Warehouse[] {
    return this.#all.filter(({ isDeleted }) => !isDeleted);
  }

  find(id: string): Warehouse | undefined {
    return this.existing().find((warehouse) => warehouse.id === id);
  }

  get(id: string): Warehouse {
    const found = this.shown().find((warehouse) => warehouse.id === id);
    if (found) return found;
    throw refusal(404, "RESOURCE_DOES_NOT_EXIST", `SQL warehouse ${id} does not exist.`);
  }

  create(sent: Wire, creator: string): Warehouse {
    const warehouse = new Warehouse(this.workspace.kernel, creator, this.#admit(sent), this.failure);
    this.#all.push(warehouse);
    return warehouse;
  }

  /** Starts a stopped warehouse and restarts a running one, even if nothing differs. */
  edit(warehouse: Warehouse, sent: Wire): void {
    this.#refuseIn(warehouse, ["STARTING", "STOPPING"]);
    const before = warehouse.settings;
    const settings = this.#admit(this.on.warehouseEditResets ? sent : { ...before, ...sent }, warehouse);
    const isScaling = warehouse.state === "RUNNING" && _.isEqual(_.omit(before, SCALING), _.omit(settings, SCALING));
    if (!isScaling || !this.on.warehouseScalingSparesRestart) warehouse.launch(this.failure);
    warehouse.settings = settings;
  }

  start(warehouse: Warehouse): void {
    this.#refuseIn(warehouse, ["STARTING"]);
    if (!warehouse.isUp) warehouse.launch(this.failure);
  }

  stop(warehouse: Warehouse): void {
    this.#refuseIn(warehouse, ["STOPPING"]);
    warehouse.stop();
  }

  delete(warehouse: Warehouse): void {
    this.#refuseIn(warehouse, []);
    warehouse.delete();
  }

  /** What a deleted warehouse answers to a write is not known. A refusal is the harshest guess. */
  #refuseIn({ id, state, isDeleted }: Warehouse, busyStates: readonly string[]): void {
    if (isDeleted || (busyStates.includes(state) && this.on.busyWarehouseRefuses))
      throw invalidState(`SQL warehouse ${id} is in unexpected state ${state}.`);
  }

  #admit(fields: Wire, self?: Warehouse): Settings {
    const settings = admit(fields, this.on);
    const holdsName = (other: Warehouse): boolean =>
      other !== self && other.state !== "DELETED" && other.settings.name === settings.name;
    if (!this.shown().some(holdsName)) return settings;
    const message = `SQL warehouse with name \`${settings.name}\` already exists`;
    throw refusal(this.on.warehouseNameTakenIs409 ? 409 : 400, "RESOURCE_ALREADY_EXISTS", message);
  }
}

export const warehousesOf = perWorkspace((workspace) => new Warehouses(workspace));
