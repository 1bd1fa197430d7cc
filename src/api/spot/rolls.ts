import { z } from "zod";
import { LostAnswer } from "../errors";
import { path } from "../http";
import type { SpotClient } from "./client";

const Roll = z.object({
  id: z.string(),
  // The answer to a start has it in upper case, and reads in lower.
  status: z.string().toLowerCase(),
  progress: z.object({ value: z.number().nullish() }).nullish(),
  createdAt: z.string().nullish(),
});

export type Roll = z.infer<typeof Roll>;

export function isRunning({ status }: Roll): boolean {
  return status === "starting" || status === "in_progress";
}

/** The rolls of one account's groups. */
export class Rolls {
  constructor(private readonly client: SpotClient) {}

  /** Only one runs at a time, and a failed one blocks the next, so no earlier one can matter. */
  async latest(groupId: string): Promise<Roll | undefined> {
    const query = { limit: 1, sort: "createdAt:DESC" };
    return (await this.client.items({ method: "GET", path: path`/aws/ec2/group/${groupId}/roll`, query }, Roll))[0];
  }

  async get(groupId: string, id: string): Promise<Roll | undefined> {
    const call = { method: "GET", path: path`/aws/ec2/group/${groupId}/roll/${id}`, urgent: true } as const;
    return (await this.client.items(call, Roll))[0];
  }

  async start(groupId: string, body: object): Promise<Roll> {
    const call = { method: "PUT", path: path`/aws/ec2/group/${groupId}/roll`, body, once: true } as const;
    const [roll] = await this.client.items(call, Roll);
    if (!roll) throw new LostAnswer(new Error("Spot answered the start of a roll with no roll."));
    return roll;
  }

  async stop(groupId: string, id: string): Promise<void> {
    const body = { roll: { status: "STOPPED" } };
    await this.client.items({ method: "PUT", path: path`/aws/ec2/group/${groupId}/roll/${id}`, body }, z.unknown());
  }
}
