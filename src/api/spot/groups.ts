import { z } from "zod";
import { ReadCache } from "../read-cache";
import { LostAnswer, ServiceError } from "../errors";
import { path } from "../http";
import { unlessMissing } from "../missing";
import type { SpotClient } from "./client";

const Group = z.looseObject({
  id: z.string(),
  name: z.string().nullish(),
  updatedAt: z.string().nullish(),
  capacity: z.looseObject({ minimum: z.number(), target: z.number(), maximum: z.number() }),
});

export type Group = z.infer<typeof Group>;

const Instance = z.object({ createdAt: z.string().nullish() });

const LogEntry = z.object({ message: z.string(), severity: z.string() });

/** AWS takes a while to know a new instance profile or image. */
const TOO_EARLY = {
  InvalidParameterValue: /invalid iam instance profile/i,
  CANT_CREATE_GROUP: /failed to create group/i,
  CANT_VALIDATE_IMAGE: /can't validate ami/i,
};
const EARLY_SECONDS = 90;

function isTooEarly({ codes, detail }: ServiceError): boolean {
  return Object.entries(TOO_EARLY).some(([code, words]) => codes.includes(code) && words.test(detail));
}

export function hasCode(error: unknown, code: string): boolean {
  return error instanceof ServiceError && error.codes.some((each) => each.includes(code));
}

const isGone = (error: unknown): boolean => hasCode(error, "GROUP_DOESNT_EXIST");

/** The Elastigroups of one account. */
export class Groups {
  readonly cache: ReadCache<Group>;

  constructor(private readonly client: SpotClient) {
    this.cache = new ReadCache(client.runtime, {
      one: async (id) =>
        (await unlessMissing(isGone, client.items({ method: "GET", path: path`/aws/ec2/group/${id}` }, Group)))?.[0],
      all: (readOptions) => client.items({ method: "GET", path: "/aws/ec2/group", ...readOptions }, Group),
      idOf: ({ id }) => id,
    });
  }

  async create(group: object): Promise<Group> {
    const retry = { when: isTooEarly, forSeconds: EARLY_SECONDS };
    const [made] = await this.client.items(
      { method: "POST", path: "/aws/ec2/group", body: { group }, once: true, retry },
      Group,
    );
    if (!made) throw new LostAnswer(new Error("Spot answered the create with no group."));
    return made;
  }

  /** Objects merge, lists are replaced, and `null` clears. */
  async update(id: string, group: object, query: { autoApplyTags?: true; shouldResumeStateful?: true }): Promise<void> {
    await this.client.items({ method: "PUT", path: path`/aws/ec2/group/${id}`, query, body: { group } }, z.unknown());
  }

  async remove(id: string, body?: object): Promise<void> {
    await unlessMissing(
      isGone,
      this.client.items({ method: "DELETE", path: path`/aws/ec2/group/${id}`, body }, z.unknown()),
    );
  }

  /** Those that are still starting count. */
  async hasInstances(id: string): Promise<boolean> {
    return (
      (await this.client.items({ method: "GET", path: path`/aws/ec2/group/${id}/status` }, z.unknown())).length > 0
    );
  }

  /** Whether every instance is known to have been launched after a time. */
  async areAllLaunchedAfter(id: string, time: number): Promise<boolean> {
    const instances = await this.client.items({ method: "GET", path: path`/aws/ec2/group/${id}/status` }, Instance);
    return instances.every(({ createdAt }) => Date.parse(createdAt ?? "") > time);
  }

  /** The warnings and errors in the group's log since a time. */
  async troubles(id: string, since: number): Promise<string[]> {
    const query = { fromDate: Math.floor(since), toDate: Math.ceil(this.client.now()) };
    const entries = await this.client.items({ method: "GET", path: path`/aws/ec2/group/${id}/logs`, query }, LogEntry);
    return entries.filter(({ severity }) => /WARN|ERROR/i.test(severity)).map(({ message }) => message);
  }
}
