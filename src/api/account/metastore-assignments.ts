import { z } from "zod";
import { isMissing } from "../databricks";
import { type Http, path } from "../http";
import { unlessMissing } from "../missing";

const Assignment = z.object({ metastore_id: z.string(), default_catalog_name: z.string().optional() });

export type MetastoreAssignmentDetails = z.infer<typeof Assignment>;

export class MetastoreAssignments {
  constructor(
    private readonly http: Http,
    private readonly base: string,
  ) {}

  /** `undefined` if the workspace has no metastore, or is gone. */
  async of(workspaceId: string): Promise<MetastoreAssignmentDetails | undefined> {
    const call = { method: "GET", path: this.base + path`/workspaces/${workspaceId}/metastore` } as const;
    const Answer = z.object({ metastore_assignment: Assignment.optional() });
    return (await unlessMissing(isMissing, this.http.json(call, Answer)))?.metastore_assignment;
  }

  /** `POST` attaches; `PUT` changes the default catalog alone. */
  async send(method: "POST" | "PUT", workspaceId: string, assignment: MetastoreAssignmentDetails): Promise<void> {
    const body = { metastore_assignment: assignment };
    await this.http.send({ method, path: this.pathOf(workspaceId, assignment.metastore_id), body });
  }

  async remove(workspaceId: string, metastoreId: string): Promise<void> {
    await unlessMissing(isMissing, this.http.send({ method: "DELETE", path: this.pathOf(workspaceId, metastoreId) }));
  }

  private pathOf(workspaceId: string, metastoreId: string): string {
    return this.base + path`/workspaces/${workspaceId}/metastores/${metastoreId}`;
  }
}
