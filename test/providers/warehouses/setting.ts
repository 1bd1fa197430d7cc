import type { Program, ResourceOptions, Result } from "../../direct/index.js";

export const PATH = "/api/2.0/sql/warehouses";

/** A program of one warehouse. */
export const reports =
  (args: object = {}, options?: ResourceOptions): Program =>
  (declare) =>
    declare("SqlWarehouse", "reports", { clusterSize: "Small", ...args }, options);

/** The same warehouse, as the API spells it. */
export const REPORTS = { name: "reports", cluster_size: "Small", max_num_clusters: 1 };

/** The writes of a deploy, each in one word. */
export const actionsOf = ({ writes }: Result) =>
  writes.map((write) =>
    write === `POST ${PATH}` ? "create" : write.startsWith("DELETE") ? "delete" : write.split("/").at(-1),
  );

export const firstBodyOf = ({ requests }: Result) => requests.find(({ write }) => write)?.body;
