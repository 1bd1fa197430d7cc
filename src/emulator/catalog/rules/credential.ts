import _ from "lodash";
import { z } from "zod";
import { flag } from "../../kernel/fields";
import { invalidParameter, invalidState } from "../../kernel/reply";
import type { Wire } from "../../kernel/wire";
import type { Actor } from "../actor";
import type { Securable } from "../securable";
import { identityFailure } from "../validation";
import { type Flags, outputOnly, rules, text } from "./rules";

const required = z.string().min(1);

const Identities = z.object({
  aws_iam_role: z.object({
    role_arn: z.string().regex(/^arn:aws[\w-]*:iam::\d+:role\/.+/, "expected the ARN of an IAM role"),
    external_id: outputOnly,
    unity_catalog_iam_arn: outputOnly,
  }),
  azure_managed_identity: z.object({
    access_connector_id: required,
    managed_identity_id: text,
    credential_id: outputOnly,
  }),
  azure_service_principal: z.object({ directory_id: required, application_id: required, client_secret: required }),
  cloudflare_api_token: z.object({ account_id: required, access_key_id: required, secret_access_key: required }),
  databricks_gcp_service_account: z.object({ email: outputOnly, credential_id: outputOnly }),
});
const IDENTITIES = Identities.keyof().options;
const Fields = Identities.partial().extend({ comment: text, read_only: flag.optional() });
type Fields = z.infer<typeof Fields>;

const identitiesIn = (sent: Fields): typeof IDENTITIES => IDENTITIES.filter((name) => sent[name] !== undefined);

/** What the server adds to an identity. A credential keeps its external id for life. */
function outputsOf({ unity, workspace, isHandle }: Actor, { id, fields }: Securable): Record<string, Wire> {
  const newExternalId = (): string => (workspace || isHandle ? unity.kernel.ids.uuid() : unity.kernel.accountId);
  return {
    aws_iam_role: {
      external_id: _.get(fields, "aws_iam_role.external_id") ?? newExternalId(),
      unity_catalog_iam_arn: "arn:aws:iam::111111111111:role/unity-catalog-emulator",
    },
    azure_managed_identity: { credential_id: id },
    databricks_gcp_service_account: {
      email: `db-uc-credential-${id.slice(0, 8)}@uc-emulator.iam.gserviceaccount.com`,
      credential_id: id,
    },
  };
}

/** The one identity that was sent, which takes the place of any other. */
function identityFields(actor: Actor, item: Securable, sent: Fields, flags: Flags): Wire {
  const [name, ...others] = identitiesIn(sent);
  if (!name || others.length > 0) throw invalidParameter(`Exactly one of ${IDENTITIES.join(", ")} must be provided.`);
  const failure = !flags.skip_validation && actor.unity.switches.credentialsValidated && identityFailure(actor, sent);
  if (failure) throw failure;
  const none = Object.fromEntries(IDENTITIES.map((each) => [each, undefined]));
  return { ...none, [name]: { ...sent[name], ...outputsOf(actor, item)[name] } };
}

function checkReadOnly({ type }: Securable, { read_only }: Fields): void {
  if (type === "serviceCredential" && read_only) throw invalidParameter("read_only is for storage credentials only.");
}

const isRoot = ({ id, metastore }: Securable): boolean => metastore.fields.storage_root_credential_id === id;

const locationsOn = (item: Securable): Securable[] =>
  item.metastore.children("externalLocation").filter(({ referenced }) => referenced === item);

function inUse(item: Securable, verb: string): Error {
  const dependents = `0 directly dependent external table(s) and ${locationsOn(item).length} dependent storage location(s)`;
  return invalidState(`Storage credential '${item.name}' has ${dependents}; use force option to ${verb} anyway.`);
}

export const credential = rules({
  creatable: Fields,
  updatable: Fields,
  create(actor, item, sent, flags) {
    checkReadOnly(item, sent);
    const read_only = item.type === "storageCredential" ? (sent.read_only ?? false) : undefined;
    return { ...identityFields(actor, item, sent, flags), read_only };
  },
  update(actor, item, sent, flags) {
    checkReadOnly(item, sent);
    if (sent.databricks_gcp_service_account) throw invalidParameter("A GCP service account is made at create only.");
    const hasIdentity = identitiesIn(sent).length > 0;
    const isGuarded = !flags.force && !_.isEmpty(_.omit(sent, "owner")) && locationsOn(item).length > 0;
    if (isGuarded && (hasIdentity || actor.unity.switches.credentialEditsNeedForce)) throw inUse(item, "update");
    return hasIdentity ? identityFields(actor, item, sent, flags) : {};
  },
  checkDelete({ unity, isHandle }, item, force) {
    if (isRoot(item) && !isHandle && !(force && unity.switches.rootCredentialDeletable)) {
      throw invalidState(`Storage credential '${item.name}' cannot be deleted: it is the metastore's root credential.`);
    }
    if (!force && locationsOn(item).length > 0) throw inUse(item, "delete");
  },
  view: (_actor, item) => ({
    ..._.omit(
      _.pick(item.fields, IDENTITIES),
      "azure_service_principal.client_secret",
      "cloudflare_api_token.secret_access_key",
    ),
    purpose: item.type === "storageCredential" ? "STORAGE" : "SERVICE",
    used_for_managed_storage: item.type === "storageCredential" ? isRoot(item) : undefined,
  }),
});
