import { z } from "zod";
import { ServiceError } from "../errors";
import { type Call, type Http, path } from "../http";
import { unlessMissing } from "../missing";
import { allPages } from "../pages";
import { type ArmOperation, operationOf } from "./operations";

const API_VERSION = "2026-01-01";

const ArmResource = z.looseObject({
  id: z.string(),
  location: z.string(),
  tags: z.record(z.string(), z.string()).nullish(),
  sku: z.looseObject({ name: z.string() }).nullish(),
  identity: z
    .looseObject({
      type: z.string(),
      principalId: z.string().nullish(),
      tenantId: z.string().nullish(),
      userAssignedIdentities: z.record(z.string(), z.unknown()).nullish(),
    })
    .nullish(),
  properties: z.looseObject({
    provisioningState: z.string().default("Succeeded"),
    /** A workspace has these two only once it is made, and can lack them during an update. */
    workspaceId: z.coerce.string().nullish(),
    workspaceUrl: z.string().nullish(),
    managedResourceGroupId: z.string().nullish(),
    parameters: z.record(z.string(), z.looseObject({ value: z.unknown().optional() }).nullable()).nullish(),
  }),
});

export type ArmResource = z.infer<typeof ArmResource>;

/** A subscription that is not found may only be another tenant's, so it says nothing of the resource. */
function isMissing(error: unknown): boolean {
  return (
    error instanceof ServiceError && error.status === 404 && /^(Resource(Group)?)?NotFound$/.test(error.code ?? "")
  );
}

/** Whether a write was refused because another is under way. A lock or an unregistered provider gives 409 too. */
export function isBusy(error: unknown): boolean {
  return (
    error instanceof ServiceError &&
    error.status === 409 &&
    /^(ApplianceBeing|Conflict$)|InProgress/.test(error.code ?? "")
  );
}

/** The resources of `Microsoft.Databricks` in Azure Resource Manager, by ARM id. */
export class ArmResources {
  constructor(private readonly http: Http) {}

  get(id: string): Promise<ArmResource | undefined> {
    return unlessMissing(isMissing, this.http.json(callTo("GET", id), ArmResource));
  }

  /** The resources of one type, such as `Microsoft.Databricks/workspaces`, in all groups of a subscription. */
  list(subscriptionId: string, type: string): Promise<ArmResource[]> {
    const Page = z.object({ value: z.array(ArmResource).default([]), nextLink: z.string().nullish() });
    const first = { ...callTo("GET", ""), path: `${path`/subscriptions/${subscriptionId}`}/providers/${type}` };
    return allPages(type, async (link) => {
      const page = await this.http.json(link ? { method: "GET", path: this.http.pathOf(link) } : first, Page);
      return { items: page.value, next: page.nextLink ?? undefined };
    });
  }

  /** ARM has no create: this overwrites whatever has the id, so it is never sent twice unseen. */
  create(id: string, body: object): Promise<ArmOperation> {
    return this.write({ ...callTo("PUT", id), body, once: true });
  }

  put(id: string, body: object): Promise<ArmOperation> {
    return this.write({ ...callTo("PUT", id), body });
  }

  /** Replaces all tags, and copies them to what a workspace's managed resource group holds. */
  setTags(id: string, tags: object): Promise<ArmOperation> {
    return this.write({ ...callTo("PATCH", id), body: { tags } });
  }

  /** `undefined` if there is nothing to delete. */
  remove(id: string, { force = false } = {}): Promise<ArmOperation | undefined> {
    const call = callTo("DELETE", id);
    const query = { ...call.query, forceDeletion: force || undefined };
    return unlessMissing(isMissing, this.write({ ...call, query, retry: { when: isBusy } }));
  }

  private async write(call: Call): Promise<ArmOperation> {
    return operationOf(this.http, await this.http.send(call));
  }
}

function callTo(method: Call["method"], id: string): Call {
  const segments = id.split("/").filter(Boolean);
  return { method, path: segments.map((segment) => path`/${segment}`).join(""), query: { "api-version": API_VERSION } };
}
