import { z } from "zod";
import { readFields } from "../kernel/fields";
import type { AccountCall } from "../kernel/kernel";
import { Reply } from "../kernel/reply";
import type { Account } from "./account";
import type { Attachment } from "./metastores";

const Body = z.object({ metastore_assignment: z.object({ default_catalog_name: z.string().optional() }) });

export function addMetastoreRoutes(account: Account): void {
  const { metastores, workspaces } = account;
  const path = "workspaces/:id/metastores/:metastoreId";
  const catalogIn = ({ body }: AccountCall): string | undefined =>
    readFields(Body, body).metastore_assignment.default_catalog_name;
  const attachmentOf = ({ params }: AccountCall): Attachment => {
    const attachment = metastores.attachments.get(workspaces.get(params.id));
    if (attachment && attachment.metastoreId === (params.metastoreId ?? attachment.metastoreId)) return attachment;
    throw account.missing("A metastore assignment for workspace", params.id);
  };

  account.route("GET workspaces/:id/metastore", (call) => {
    const { metastoreId, defaultCatalogName } = attachmentOf(call);
    const workspace_id = BigInt(String(call.params.id));
    return {
      metastore_assignment: { workspace_id, metastore_id: metastoreId, default_catalog_name: defaultCatalogName },
    };
  });
  account.route(`POST ${path}`, (call) => {
    const deployment = workspaces.get(call.params.id);
    if (account.switches.secondMetastoreRefused && metastores.attachments.has(deployment)) {
      throw account.refusal(409, "RESOURCE_ALREADY_EXISTS", `Workspace ${deployment.id} has a metastore already.`);
    }
    metastores.attach(deployment, call.params.metastoreId, catalogIn(call));
    metastores.assignedAt.set(deployment, account.now());
    return new Reply(200);
  });
  account.route(`PUT ${path}`, (call) => {
    const attachment = attachmentOf(call);
    attachment.defaultCatalogName = catalogIn(call) ?? attachment.defaultCatalogName;
    return new Reply(200);
  });
  account.route(`DELETE ${path}`, (call) => {
    attachmentOf(call);
    metastores.attachments.delete(workspaces.get(call.params.id));
    return new Reply(200);
  });
}
