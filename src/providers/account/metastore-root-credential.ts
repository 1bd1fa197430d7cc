// A root credential takes two writes: one makes a storage credential, and one gives its id to the metastore. A deploy can
// break off between them, so a credential of the declared name may be there already and not be the root yet.
import { isEmpty, omit, pick } from "lodash";
import type {
  CredentialDetails,
  MetastoreCredentials,
  MetastoreDetails,
  Metastores,
} from "../../api/account/metastores";
import { isForbidden } from "../../api/catalog/unity-catalog";
import { isRefusedByCloud } from "../../api/catalog/validation";
import { LostAnswer, ServiceError } from "../../api/errors";
import { confirmOutcome } from "../../api/retry";
import { compact, type Edit, type JsonObject, reconcile } from "../../diff";
import {
  DEFAULT_ROOT_CREDENTIAL_NAME,
  IDENTITIES,
  type RootCredential,
  rootCredentialSchema,
  SECRET_IDENTITIES,
} from "../../resources/account/root-credential";
import { fromWire, modelled, toWire } from "../../resources/core";
import { Refusal } from "../lifecycle/failure";
import { withAdvice } from "./creation";
import type { MetastoreUpdate } from "./metastore-steps";

/** The task of a credential that this resource has made, or may have, and that is not the root yet. */
export const SET_ROOT_CREDENTIAL = "set the root credential";

const CREATE_ATTEMPTS = 3;

const NEEDS_RIGHTS =
  "Only a metastore admin can make a root credential, and only the credential's owner can edit it. An account admin is " +
  "neither. Make the metastore's owner a group that holds the one who deploys, in a deploy of its own.";

/** The credential that the metastore names as its root, if it names one. */
export async function readRootCredential(
  api: Metastores,
  { metastore_id, storage_root_credential_id: id, storage_root_credential_name: given }: MetastoreDetails,
): Promise<CredentialDetails | undefined> {
  if (!id) return undefined;
  const credentials = api.credentialsOf(metastore_id);
  try {
    const name = given ?? (await credentials.list()).find((each) => each.id === id)?.name;
    const details = name === undefined ? undefined : await credentials.get(name);
    return details?.id === id ? details : undefined;
  } catch (error) {
    throw error instanceof ServiceError ? explained(error) : error;
  }
}

/** The credential as `rootCredential` would declare it. */
export function credentialValueOf(details: CredentialDetails): JsonObject {
  return modelled(rootCredentialSchema, compact(fromWire(rootCredentialSchema, details)), undefined);
}

/** Each key is given, so that no output of an earlier identity stays in state. */
export function credentialOutputsOf(details: CredentialDetails | undefined): JsonObject {
  return {
    rootCredentialId: details?.id,
    externalId: details?.aws_iam_role?.external_id ?? undefined,
    unityCatalogIamArn: details?.aws_iam_role?.unity_catalog_iam_arn ?? undefined,
    serviceAccountEmail: details?.databricks_gcp_service_account?.email ?? undefined,
  };
}

/** Brings the credential to what is declared. Gives its id if the metastore has yet to take it as its root. */
export async function writeRootCredential(step: MetastoreUpdate): Promise<string | undefined> {
  const edits = step.edits.filter(({ path }) => path[0] === "rootCredential");
  const declared = step.args.rootCredential;
  if (!declared || edits.length === 0) return undefined;

  const credentials = step.api.credentialsOf(step.id);
  const root = step.live.raw.rootCredential;
  try {
    if (!root || fieldsIn(edits).includes("name")) return await prepare(step, credentials, declared);
    const fields = pick(step.target.rootCredential as JsonObject, fieldsIn(edits));
    await edit(credentials, root.name, fields, declared);
    step.landed(edits);
    return undefined;
  } catch (error) {
    throw error instanceof ServiceError ? explained(error) : error;
  }
}

/** Makes the credential that is to become the root, or takes the one that has its name. */
async function prepare(
  step: MetastoreUpdate,
  credentials: MetastoreCredentials,
  declared: RootCredential,
): Promise<string> {
  const name = nameOf(declared);
  const fields = omit(declared, "name", "skipValidation") as JsonObject;
  const existing = await credentials.get(name);
  if (!existing) return (await create(step, credentials, { ...fields, name }, declared)).id;

  const wanted = { rootCredential: fields };
  const live = { rootCredential: credentialValueOf(existing) };
  const differing = fieldsIn(reconcile(step.rules, { applied: wanted, wanted, live }).edits);
  const isOurs = step.tasks.has(SET_ROOT_CREDENTIAL) && nameOf((step.applied ?? step.args).rootCredential) === name;
  if (!isOurs && IDENTITIES.some((identity) => differing.includes(identity))) {
    throw new Refusal(
      `has a storage credential ${name} with another identity, which was left as it is. Give rootCredential another ` +
        `name, or declare the identity that it has.`,
    );
  }
  // Nothing shows whether a secret is as declared, so it is sent.
  await edit(credentials, name, pick(fields, [...differing, ...SECRET_IDENTITIES]), declared);
  return existing.id;
}

async function create(
  { runtime, tasks }: MetastoreUpdate,
  credentials: MetastoreCredentials,
  fields: JsonObject,
  declared: RootCredential,
): Promise<CredentialDetails> {
  // A role cannot trust an external id that the service has yet to give out.
  const skipValidation = declared.skipValidation ?? (declared.awsIamRole && true);
  tasks.add(SET_ROOT_CREDENTIAL);
  for (let attempt = 1; ; attempt++) {
    try {
      return await credentials.create(toWire(rootCredentialSchema, fields), skipValidation);
    } catch (error) {
      if (!(error instanceof LostAnswer)) {
        if (attempt === 1) tasks.delete(SET_ROOT_CREDENTIAL);
        throw error;
      }
      const made = await confirmOutcome(runtime, error, () => credentials.get(nameOf(declared)));
      if (made) return made;
      if (attempt === CREATE_ATTEMPTS) throw error.cause;
    }
  }
}

/** The service takes an identity whole, with its secret, and refuses an update with nothing in it. */
async function edit(
  credentials: MetastoreCredentials,
  name: string,
  changed: JsonObject,
  declared: RootCredential,
): Promise<void> {
  const fields = compact(changed);
  if (!isEmpty(fields)) await credentials.update(name, toWire(rootCredentialSchema, fields), declared.skipValidation);
}

function nameOf(declared: RootCredential | undefined): string {
  return declared?.name?.toLowerCase() ?? DEFAULT_ROOT_CREDENTIAL_NAME;
}

/** The fields of the credential that some edits touch. */
function fieldsIn(edits: readonly Edit[]): string[] {
  return edits.flatMap(({ path }) => path[1] ?? []);
}

function explained(error: ServiceError): Error {
  const advice = adviceOn(error);
  return advice === undefined ? error : withAdvice(error, advice);
}

function adviceOn(error: ServiceError): string | undefined {
  if (/force option/i.test(error.detail))
    return "The account's API cannot force that edit. Give rootCredential another name, which makes a new credential.";
  if (isRefusedByCloud(error)) {
    return (
      "That went on for longer than a new identity takes to spread. Check its access to the storage. If it is made " +
      "from this metastore's outputs, set rootCredential.skipValidation: true."
    );
  }
  return isForbidden(error) ? NEEDS_RIGHTS : undefined;
}
