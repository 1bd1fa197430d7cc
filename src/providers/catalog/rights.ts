import { callerIfKnown } from "../../api/access/caller";
import { isForbidden, type Securable, type UnityCatalog } from "../../api/catalog/unity-catalog";
import { isRefusedByCloud } from "../../api/catalog/validation";
import type { ServiceError } from "../../api/errors";
import type { JsonObject } from "../../diff";

const KEEP_RIGHTS =
  "Have the new owner, or a metastore admin, add the one who deploys to the owning group or grant it MANAGE. To keep " +
  "the rights from the start, make the owner a group that holds it.";

/** A 403 may also pass on the cloud's refusal of a credential, which no change of owner would fix. */
export function lacksRights(error: unknown): error is ServiceError {
  return isForbidden(error) && !isRefusedByCloud(error);
}

/** An owner who is refused lacks a privilege on another object, and a transfer would only take the rest of its rights. */
export async function isOwnedByCaller({ http }: UnityCatalog, { owner }: Securable): Promise<boolean> {
  const caller = await callerIfKnown(http);
  const names = caller ? [caller.userName, ...caller.groups] : [];
  return names.some((name) => name.toLowerCase() === owner?.toLowerCase());
}

/** Adds the likely cause to a 403. The service gives an old owner no rights at all, and its refusal does not say so. */
export async function explainingRights<T>(step: { readonly args: object }, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!lacksRights(error)) throw error;
    throw Object.assign(error, { message: `${error.message}\n${causeOf(error.detail, step.args as JsonObject)}` });
  }
}

function causeOf(detail: string, { owner }: JsonObject): string {
  if (/not accessible in current workspace/i.test(detail))
    return "It, or its catalog, is isolated from this workspace. Bind the workspace to it, or deploy through one that is bound.";
  if (/read-only in current workspace/i.test(detail))
    return "The catalog is bound to this workspace with readOnly. Deploy that binding without it first, or deploy through a workspace that may write.";
  const needed = /does not have (CREATE[A-Z _]*[A-Z]) on /.exec(detail)?.[1];
  if (needed !== undefined) {
    return (
      `Have that object's owner, or a metastore admin, grant ${needed.replaceAll(" ", "_")} to the one who deploys. If ` +
      `this program gave that object away, the transfer took the right: make its owner a group that holds the one who deploys.`
    );
  }
  return typeof owner === "string"
    ? `The transfer to its owner, ${owner}, takes every right of the old owner with it. ${KEEP_RIGHTS}`
    : `If it or a parent was given to another owner, that transfer took every right of the old one. ${KEEP_RIGHTS}`;
}
