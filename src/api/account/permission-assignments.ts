import { z } from "zod";
import { Batches } from "../batches";
import { isMissing } from "../databricks";
import { ServiceError } from "../errors";
import { backOff, type Call, type Http, path } from "../http";
import { unlessMissing } from "../missing";
import { int64 } from "./collection";

const Item = z.object({
  principal: z.object({ principal_id: int64 }).optional(),
  permissions: z.array(z.string()).default([]),
  error: z.string().optional(),
});
const List = z.object({ permission_assignments: z.array(Item).default([]) });

/** The permissions in one workspace, by principal. */
type Roster = ReadonlyMap<string | undefined, string[]>;

const UNAVAILABLE = /Permission assignment APIs are not available/i;
const UNSEEN = /Principal \S+ not in workspace/i;
const RETRY_SECONDS = 300;

const says = (words: RegExp, error: unknown): boolean => error instanceof ServiceError && words.test(error.detail);

/** The workspace has no metastore, or got it a moment ago. The status of this refusal is not documented. */
export const isUnfederated = (error: unknown): boolean => says(UNAVAILABLE, error);

const isGone = (error: unknown): boolean => !isUnfederated(error) && (isMissing(error) || says(UNSEEN, error));

export class PermissionAssignments {
  private readonly kept = new Map<string, Promise<Roster | undefined>>();
  private readonly lists = new Batches((ids) => Promise.resolve(ids.map((id) => this.list(id))));

  constructor(
    private readonly http: Http,
    private readonly base: string,
  ) {}

  /** There is no single read. A refresh makes one list for a whole workspace; other phases share fresh ones. */
  async of(workspaceId: string, principalId: string, { phase }: { phase: string }): Promise<string[] | undefined> {
    if (phase === "read" && !this.kept.has(workspaceId)) this.kept.set(workspaceId, this.list(workspaceId));
    const roster = await (phase === "read" ? this.kept.get(workspaceId) : this.lists.join(workspaceId));
    const permissions = roster?.get(principalId);
    return permissions?.length ? permissions : undefined;
  }

  async put(workspaceId: string, principalId: string, permission: "USER" | "ADMIN"): Promise<void> {
    const { runtime } = this.http;
    const call = {
      ...this.callOn("PUT", workspaceId, principalId),
      body: { permissions: [permission] },
      retry: { when: (error: ServiceError) => isUnfederated(error) || says(UNSEEN, error) },
    };
    const deadline = runtime.clock.now() + RETRY_SECONDS * 1000;
    for (let attempt = 1; ; attempt++) {
      // An answer of 200 can carry a failure.
      const { error } = await this.http.json(call, Item);
      if (!error) return;
      const isEarly = UNSEEN.test(error) || UNAVAILABLE.test(error);
      if (!isEarly || runtime.clock.now() > deadline) throw new Error(`Databricks did not assign it: ${error}`);
      await runtime.clock.sleep(backOff(runtime, attempt));
    }
  }

  async remove(workspaceId: string, principalId: string): Promise<void> {
    await unlessMissing(isGone, this.http.send(this.callOn("DELETE", workspaceId, principalId)));
  }

  private async list(workspaceId: string): Promise<Roster | undefined> {
    const list = await unlessMissing(isGone, this.http.json(this.callOn("GET", workspaceId), List));
    return list && new Map(list.permission_assignments.map((item) => [item.principal?.principal_id, item.permissions]));
  }

  private callOn(method: Call["method"], workspaceId: string, principalId?: string): Call {
    const principal = principalId === undefined ? "" : path`/principals/${principalId}`;
    const target = this.base + path`/workspaces/${workspaceId}/permissionassignments` + principal;
    return { method, path: target, retry: { when: isUnfederated } };
  }
}
