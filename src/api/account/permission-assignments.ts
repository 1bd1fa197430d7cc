import { z } from "zod";
import { Batches } from "../batches";
import { isMissing } from "../databricks";
import { ServiceError } from "../errors";
import { backOff, type Call, type Http, path } from "../http";
import { unlessMissing } from "../missing";
import { perClient } from "../per-client";
import { int64 } from "./collection";

const name = z.string().optional();
const Item = z.object({
  principal: z
    .object({ principal_id: int64, user_name: name, group_name: name, service_principal_name: name })
    .optional(),
  permissions: z.array(z.string()).default([]),
  error: z.string().optional(),
});
const List = z.object({ permission_assignments: z.array(Item).default([]) });

export type Assignment = z.infer<typeof Item>;

/** The fields by which the service names each kind of principal. */
export type NameField = "user_name" | "group_name" | "service_principal_name";

/** The assignments in one workspace, by the principal's id. */
type Roster = ReadonlyMap<string | undefined, Assignment>;

const UNAVAILABLE = /Permission assignment APIs are not available/i;
const UNSEEN = /Principal \S+ not in workspace/i;
const RETRY_SECONDS = 300;

const says = (words: RegExp, error: unknown): boolean => error instanceof ServiceError && words.test(error.detail);

/** The workspace has no metastore, or got it a moment ago. The status of this refusal is not documented. */
export const isUnfederated = (error: unknown): boolean => says(UNAVAILABLE, error);

const isGone = (error: unknown): boolean => !isUnfederated(error) && (isMissing(error) || says(UNSEEN, error));

/** Who of the account is let into one workspace. The account and the workspace itself serve the same calls. */
export class PermissionAssignments {
  private kept: Promise<Roster | undefined> | undefined;
  private readonly lists = new Batches((keys) => Promise.resolve(keys.map(() => this.list())));

  constructor(
    readonly http: Http,
    private readonly base: string,
  ) {}

  /** There is no single read. A refresh makes one list for a whole workspace; other phases share fresh ones. */
  async roster({ phase }: { phase: string }): Promise<Roster> {
    return (await (phase === "read" ? (this.kept ??= this.list()) : this.lists.join("all"))) ?? new Map();
  }

  async put(principalId: string, permission: "USER" | "ADMIN"): Promise<void> {
    const call = { ...this.callOn("PUT", principalId), body: { permissions: [permission] } };
    await this.assign(call, Item);
  }

  /** Lets a principal in as a user, and gives its id. Only the workspace takes a name, and then no other permission. */
  async add(field: NameField, principalName: string): Promise<string> {
    const body = { permission_assignments: [{ [field]: principalName, permissions: ["USER"] }] };
    const first = List.transform(({ permission_assignments: [item = { permissions: [] }] }): Assignment => item);
    const { principal } = await this.assign({ ...this.callOn("POST"), body }, first);
    if (!principal) throw new Error("Databricks did not say whom it assigned. Deploy again.");
    return principal.principal_id;
  }

  async remove(principalId: string): Promise<void> {
    await unlessMissing(isGone, this.http.send(this.callOn("DELETE", principalId)));
  }

  private async assign(call: Call, answer: z.ZodType<Assignment>): Promise<Assignment> {
    const { runtime } = this.http;
    const retry = { when: (error: ServiceError) => isUnfederated(error) || says(UNSEEN, error) };
    const deadline = runtime.clock.now() + RETRY_SECONDS * 1000;
    for (let attempt = 1; ; attempt++) {
      // An answer of 200 can carry a failure.
      const item = await this.http.json({ ...call, retry }, answer);
      if (!item.error) return item;
      const isEarly = UNSEEN.test(item.error) || UNAVAILABLE.test(item.error);
      if (!isEarly || runtime.clock.now() > deadline) throw new Error(`Databricks did not assign it: ${item.error}`);
      await runtime.clock.sleep(backOff(runtime, attempt));
    }
  }

  private async list(): Promise<Roster | undefined> {
    const list = await unlessMissing(isGone, this.http.json(this.callOn("GET"), List));
    const standing = list?.permission_assignments.filter(({ permissions }) => permissions.length > 0);
    return standing && new Map(standing.map((item) => [item.principal?.principal_id, item]));
  }

  private callOn(method: Call["method"], principalId?: string): Call {
    const principal = principalId === undefined ? "" : path`/principals/${principalId}`;
    return { method, path: this.base + principal, retry: { when: isUnfederated } };
  }
}

/** The assignments of the workspace that this client is for, which its own admins may change. */
export const ownAssignmentsOf = perClient(
  (http: Http) => new PermissionAssignments(http, "/api/2.0/preview/permissionassignments"),
);
