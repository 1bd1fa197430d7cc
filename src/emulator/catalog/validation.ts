import _ from "lodash";
import { invalidParameter, type Refusal } from "../kernel/reply";
import type { Wire } from "../kernel/wire";
import type { Actor } from "./actor";
import { denied } from "./errors";
import { isWithin } from "./storage";

const IDENTITY_KEYS = [
  "aws_iam_role.role_arn",
  "azure_managed_identity.access_connector_id",
  "azure_service_principal.application_id",
  "databricks_gcp_service_account.email",
];

/** Why the cloud refuses a credential's identity now, if it does. `provisioning.addRole` and `failRole` set that up. */
export function identityFailure({ unity, isHandle }: Actor, credential: Wire, url = ""): Refusal | undefined {
  const key = IDENTITY_KEYS.map((path) => _.get(credential, path)).find((value) => typeof value === "string") ?? "";
  const readyAt = unity.account.rolesReadyAt.get(key) ?? -Infinity;
  if (isHandle || unity.now() >= readyAt) return undefined;
  const where = url && ` on url ${url}`;
  if (!credential.aws_iam_role) return denied(`The credential does not have READ permissions${where}.`);
  const failures = unity.failedValidations.get(key) ?? 0;
  unity.failedValidations.set(key, failures + 1);
  // While IAM catches up, a role fails in either of two ways.
  return readyAt < Infinity && failures % 2 === 1
    ? invalidParameter("The IAM role for this storage credential was found to be non self-assuming.")
    : denied(`AWS IAM role does not have READ permissions${where}. Please contact your account admin.`);
}

/** Tries the storage, as the create or update of a location does. */
export function validateStorage(actor: Actor, credential: Wire, url: string, isReadOnly: boolean): void {
  const failure = identityFailure(actor, credential, url);
  if (failure) throw failure;
  if (isReadOnly && !actor.isHandle && [...actor.unity.emptyStorage].some((empty) => isWithin(url, empty))) {
    throw invalidParameter("No file available under the location to read.");
  }
}
