import _ from "lodash";
import type { RollRequest } from "./fields";

export type RollStatus = "starting" | "in_progress" | "finished" | "stopped" | "failed";

/** The replacement of a group's instances, a batch at a time. */
export class Roll {
  status: RollStatus = "starting";
  /** The ids of the old instances, by batch. */
  readonly batches: string[][];
  batchesDone = 0;
  updatedAt: number;

  constructor(
    readonly id: string,
    readonly request: RollRequest,
    instanceIds: string[],
    readonly createdAt: number,
    /** A roll of an ECS cluster has its own routes, ids and statuses. */
    readonly isOfCluster: boolean,
  ) {
    this.batches = _.chunk(instanceIds, Math.ceil((instanceIds.length * request.batchSizePercentage) / 100));
    this.updatedAt = createdAt;
  }

  get isRunning(): boolean {
    return this.status === "starting" || this.status === "in_progress";
  }

  get clusterView(): object {
    const statuses: Partial<Record<RollStatus, string>> = { starting: "IN_PROGRESS", finished: "COMPLETED" };
    return { ..._.omit(this.view, "gracePeriod"), status: statuses[this.status] ?? this.status.toUpperCase() };
  }

  get view(): object {
    return {
      id: this.id,
      status: this.status,
      currentBatch: Math.min(this.batchesDone + 1, this.batches.length),
      numOfBatches: this.batches.length,
      gracePeriod: this.request.gracePeriod,
      progress: { unit: "percent", value: Math.round((100 * this.batchesDone) / this.batches.length) },
      createdAt: new Date(this.createdAt).toISOString(),
      updatedAt: new Date(this.updatedAt).toISOString(),
    };
  }
}
