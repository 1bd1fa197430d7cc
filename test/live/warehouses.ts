import type { Wire, Workspace } from "./workspace.js";

export const WAREHOUSES = "2.0/sql/warehouses";

/** The cheapest warehouse. If a run is killed, it stops by itself. */
export const SMALLEST = { cluster_size: "2X-Small", max_num_clusters: 1, auto_stop_mins: 10 };

/** A warehouse of the run, through the public API. */
export class LiveWarehouse {
  constructor(
    private readonly workspace: Workspace,
    readonly id: string,
  ) {}

  read(): Promise<Wire> {
    return this.workspace.get(`${WAREHOUSES}/${this.id}`);
  }

  call(action: "edit" | "start" | "stop", body: object = {}): Promise<Wire> {
    return this.workspace.post(`${WAREHOUSES}/${this.id}/${action}`, body);
  }

  async delete(): Promise<void> {
    await this.workspace.http.send({ method: "DELETE", path: `/api/${WAREHOUSES}/${this.id}` });
  }

  /** Waits until it is no longer between states. */
  atRest(): Promise<Wire> {
    const poll = async () => {
      const details = await this.read();
      return ["RUNNING", "STOPPED"].includes(String(details.state)) && details;
    };
    return this.workspace.until("the warehouse to settle", poll, 20);
  }

  async stop(): Promise<Wire> {
    await this.call("stop");
    return this.atRest();
  }
}
