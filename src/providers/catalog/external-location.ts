import { has, omit, pick } from "lodash";
import { catalogsStoredIn } from "../../api/catalog/dependents";
import { KINDS } from "../../api/catalog/kinds";
import { isForbidden, type Securable } from "../../api/catalog/unity-catalog";
import { WHILE_IAM_CATCHES_UP } from "../../api/catalog/validation";
import type { ServiceError } from "../../api/errors";
import type { JsonObject } from "../../diff";
import {
  type ExternalLocationDeclaration,
  externalLocationDefinition,
} from "../../resources/catalog/external-location";
import { flagsOf, validationAdvice } from "./external-writes";
import { securableHandler } from "./securable";
import type { SecurableStep } from "./securable-type";

export const externalLocation = securableHandler({
  definition: externalLocationDefinition,
  kind: KINDS.externalLocation,
  retryWrite: WHILE_IAM_CATCHES_UP,
  toRequest: (fields, { args, declared }, live) => ({
    // The service wants the queue in the same call that switches file events on.
    ...(fields.enableFileEvents === true && pick(declared, "fileEventQueue")),
    ...fields,
    ...flagsOf(args, live !== undefined),
  }),
  toValue: followingCredential,
  adviceOn,
  dependents: {
    list: catalogsStoredIn,
    note: "Managed tables that were dropped count until they are purged, and without the location they never are",
  },
});

/**
 * A location holds its credential by id, and shows whatever name that has now. So the same name may be of a credential
 * that was deleted and made again, and another name may be of the same one.
 */
async function followingCredential(
  value: JsonObject,
  step: SecurableStep<ExternalLocationDeclaration>,
  { credential_id: heldId, credential_name: heldName }: Securable,
): Promise<JsonObject> {
  // A location that no stack manages is read by its name alone.
  if (!has(step.args, "credentialName")) return value;
  const name = step.args.credentialName.toLowerCase();
  let named: Securable | undefined;
  try {
    named = await step.api.getParent(KINDS.storageCredential, name);
  } catch (error) {
    // The owner of a location need not be allowed to see its credential.
    if (isForbidden(error)) return value;
    throw error;
  }
  if (typeof heldName !== "string") return value;
  if (heldName.toLowerCase() === name) {
    const isNamesake = typeof heldId === "string" && typeof named?.id === "string" && named.id !== heldId;
    return isNamesake ? omit(value, "credentialName") : value;
  }
  const isNewlyDeclared =
    step.applied?.credentialName.toLowerCase() !== name || step.pendingIn("credentialName").length > 0;
  if (named || isNewlyDeclared) return value;
  step.warn(
    `now uses the storage credential ${heldName}, and there is none named ${name}, which may have been renamed. ` +
      `Declare the new name, or rename that back.`,
  );
  return { ...value, credentialName: name };
}

function adviceOn(error: ServiceError): string | undefined {
  if (/no file available/i.test(error.detail))
    return "A read-only location is checked by reading a file, and this path has none. Set skipValidation: true.";
  if (error.status === 404 && /credential/i.test(error.detail))
    return "If this program makes or renames that credential, pass the resource as credential.";
  return validationAdvice(
    error,
    "Check that the credential's identity may reach the url, and that this location has the role and its policy in dependsOn.",
  );
}
