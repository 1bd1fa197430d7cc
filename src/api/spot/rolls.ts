import { sortBy } from "lodash";
import { z } from "zod";
import { LostAnswer, ServiceError } from "../errors";
import { type Call, path } from "../http";
import type { SpotClient } from "./client";

const Roll = z.object({
  id: z.string(),
  // The answer to a start has it in upper case, and reads in lower. A cluster's roll has its own word for the end.
  status: z
    .string()
    .toLowerCase()
    .transform((status) => (status === "completed" ? "finished" : status)),
  progress: z.object({ value: z.number().nullish() }).nullish(),
  createdAt: z.string().nullish(),
});

/** The roll of an ECS cluster heeds running tasks. It has its own routes, and is not listed among the group's rolls. */
export type RollKind = "roll" | "clusterRoll";

export interface RollRef {
  readonly id: string;
  readonly kind: RollKind;
}

export type Roll = z.infer<typeof Roll> & RollRef;

export function isRunning({ status }: Roll): boolean {
  return status === "starting" || status === "in_progress";
}

/** The rolls of one account's groups. */
export class Rolls {
  constructor(private readonly client: SpotClient) {}

  /**
   * Only one runs at a time, and a failed one blocks the next, so no earlier one can matter. `kind` is how the group is
   * rolled. One with the ECS integration can have rolls of both kinds.
   */
  async latest(groupId: string, kind: RollKind): Promise<Roll | undefined> {
    const query = { limit: 1, sort: "createdAt:DESC" };
    const [ofGroup, ofCluster] = await Promise.all([
      this.call("roll", { method: "GET", path: path`/aws/ec2/group/${groupId}/roll`, query }),
      kind === "clusterRoll" ? this.call(kind, { method: "GET", path: path`/aws/ec2/group/${groupId}/${kind}` }) : [],
    ]);
    // The list of a cluster's rolls has no documented order.
    return sortBy(
      [...ofGroup.slice(0, 1), ...ofCluster],
      isRunning,
      ({ createdAt }) => Date.parse(createdAt ?? "") || 0,
    ).at(-1);
  }

  async get(groupId: string, { id, kind }: RollRef): Promise<Roll | undefined> {
    return (
      await this.call(kind, { method: "GET", path: path`/aws/ec2/group/${groupId}/${kind}/${id}`, urgent: true })
    )[0];
  }

  async start(groupId: string, kind: RollKind, body: object): Promise<Roll> {
    const method = kind === "roll" ? "PUT" : "POST";
    const [roll] = await this.call(kind, { method, path: path`/aws/ec2/group/${groupId}/${kind}`, body, once: true });
    if (!roll) throw new LostAnswer(new Error("Spot answered the start of a roll with no roll."));
    return roll;
  }

  /** Stops a failed roll, and says whether it had to. Spot does not document whether a cluster's failed roll has ended. */
  async stopFailed(groupId: string, { id, kind }: RollRef): Promise<boolean> {
    const route =
      kind === "roll" ? path`/aws/ec2/group/${groupId}/roll/${id}` : path`/aws/ec2/group/${groupId}/${kind}`;
    try {
      await this.client.items({ method: "PUT", path: route, body: { roll: { status: "STOPPED" } } }, z.unknown());
      return true;
    } catch (error) {
      if (kind === "clusterRoll" && error instanceof ServiceError && error.status === 400) return false;
      throw error;
    }
  }

  private async call(kind: RollKind, call: Call): Promise<Roll[]> {
    return (await this.client.items(call, Roll)).map((roll) => ({ ...roll, kind }));
  }
}
