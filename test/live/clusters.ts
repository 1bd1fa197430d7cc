import _ from "lodash";
import { BUSY_STATES, isClusterGone } from "../../src/api/compute/clusters.js";
import { unlessMissing } from "../../src/api/missing.js";
import type { Wire, Workspace } from "./workspace.js";

const TIMEOUT_MINUTES = 30;
const INSTALLING = ["PENDING", "RESOLVING", "INSTALLING"];

/** Small, pure Python, and part of no runtime. */
export const PACKAGES = ["cowsay==6.1", "pyfiglet==1.0.2", "emoji==2.14.0", "art==6.4"] as const;

/** One cluster, watched and disturbed through the API. */
export class LiveCluster {
  constructor(
    private readonly workspace: Workspace,
    readonly id: string,
  ) {}

  details(): Promise<Wire> {
    return this.workspace.get("2.1/clusters/get", { cluster_id: this.id });
  }

  call(action: string, fields: object = {}): Promise<Wire> {
    return this.workspace.post(`2.1/clusters/${action}`, { ...fields, cluster_id: this.id });
  }

  /** The details, once it is in a state that lasts. */
  atRest(): Promise<Wire> {
    const poll = async () => {
      const details = await unlessMissing(isClusterGone, this.details());
      return details && !BUSY_STATES.includes(String(details.state)) && details;
    };
    return this.workspace.until("a cluster at rest", poll, TIMEOUT_MINUTES);
  }

  async restarts(): Promise<number> {
    return _.size((await this.call("events", { event_types: ["RESTARTING"] })).events as Wire[]);
  }

  /** The status of each PyPI package. */
  async statuses(): Promise<Record<string, string>> {
    const { library_statuses } = await this.workspace.get("2.0/libraries/cluster-status", { cluster_id: this.id });
    const own = _.reject(library_statuses as Wire[], "is_library_for_all_clusters");
    return Object.fromEntries(own.map((entry) => [_.get(entry, "library.pypi.package"), entry.status]));
  }

  /** The packages that are not marked for removal. */
  async libraries(): Promise<string[]> {
    return Object.keys(_.omitBy(await this.statuses(), (status) => status === "UNINSTALL_ON_RESTART"));
  }

  async change(action: "install" | "uninstall", name: string): Promise<void> {
    const libraries = [{ pypi: { package: name } }];
    await this.workspace.post(`2.0/libraries/${action}`, { cluster_id: this.id, libraries });
  }

  /** The status in which an install ends. */
  outcomeOf(name: string): Promise<string> {
    const poll = async () => {
      const status = (await this.statuses())[name];
      return !INSTALLING.includes(status ?? "PENDING") && status;
    };
    return this.workspace.until(`the install of ${name}`, poll, TIMEOUT_MINUTES);
  }

  async install(name: string): Promise<string> {
    await this.change("install", name);
    return this.outcomeOf(name);
  }
}
