import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { ignoringCase, inPlace, isSame, type Json, option, rename, replace, Rules } from "../../diff";
import { sameUrl, securableName, storageUrl } from "../catalog/securable";
import { accountField, accountRule } from "../connections";
import {
  allowReplaceField,
  atMostOneOf,
  count,
  type Definition,
  exactlyOneOf,
  extraField,
  forceDestroyField,
  ifExistsField,
  type Inputs,
  oneOf,
  type Outputs,
  presenceIn,
  reportUnder,
  Resource,
  text,
} from "../core";
import { INSTEAD_OF_ACCOUNT_ID } from "./configuration";
import {
  IDENTITIES,
  insteadOfRootCredentialOutputs,
  type RootCredentialArgs,
  rootCredentialRules,
  rootCredentialSchema,
  rootCredentialTraits,
} from "./root-credential";

/** The fields that the service takes only in an update. */
const laterFields = {
  /**
   * The metastore admin: a user's name, an account group's name, or a service principal's application id. The old owner
   * keeps no rights, so name a group that holds the one who deploys. Default: the one who made it.
   */
  owner: text.optional(),
  /** The storage credential with which Databricks reaches `storageRoot`. It is made in the metastore, and goes with it. */
  rootCredential: rootCredentialSchema.optional(),
  /** In place of `rootCredential`: the id of a storage credential that is in the metastore already. */
  storageRootCredentialId: text.optional(),
  /** Whether data may be shared outside the account, with `"INTERNAL_AND_EXTERNAL"`. Default: `"INTERNAL"`. */
  deltaSharingScope: oneOf("INTERNAL", "INTERNAL_AND_EXTERNAL").optional(),
  /** How long a recipient's token lasts. Default: what the metastore has, or else a year, once a scope is set. */
  deltaSharingRecipientTokenLifetimeInSeconds: count.optional(),
  /** The name under which recipients on Databricks see your shares. */
  deltaSharingOrganizationName: text.optional(),
  /** Whether new recipients use SecureConnect unasked. Default: `"PER_RECIPIENT_ENABLEMENT"`. */
  deltaSharingSecureConnectEnablement: oneOf("NEW_RECIPIENTS_ENABLED", "PER_RECIPIENT_ENABLEMENT").optional(),
  /** Whether the recipients of clean rooms use SecureConnect. Default: `"DISABLED"`. */
  cleanRoomSecureConnectEnablement: oneOf("ENABLED", "DISABLED").optional(),
  /** The version of the privilege model, such as `"1.0"`. */
  privilegeModelVersion: text.regex(/^\d+\.\d+$/, 'must be a major and a minor version, such as "1.0"').optional(),
};

export const SET_AFTER_CREATE: readonly string[] = Object.keys(laterFields);

const schema = z.strictObject({
  ...accountField,
  /** Its name in the account. A rename needs a workspace that is attached to it. Default: the Pulumi name. */
  name: securableName.optional(),
  /** The region of the workspaces that use it, such as `"eu-west-1"` or `"westeurope"`. Only an adoption may leave it out. */
  region: text.regex(/^\S+$/, 'must be a region\'s code, such as "eu-west-1" or "westeurope"').optional(),
  /** Where the managed data of catalogs with no root of their own is stored. Default: none, and each catalog needs one. */
  storageRoot: storageUrl.optional(),
  /** Whether engines outside Databricks may reach its tables directly. Default: `false`. */
  externalAccessEnabled: z.boolean().optional(),
  ...laterFields,
  ...extraField,
  ...ifExistsField,
  ...allowReplaceField,
  ...forceDestroyField,
});

export type MetastoreDeclaration = z.infer<typeof schema>;

export function isSameRegion(a: string | null | undefined, b: string | undefined): boolean {
  return b !== undefined && a?.toLowerCase() === b.toLowerCase();
}

const urls = Rules.of({ url: inPlace({ as: sameUrl }) }).field("url");

/** The console shows the root with the metastore's id at its end, so that spelling names it too. */
function isRootWithId(declared: Json, live: Json): boolean {
  const id = /\/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\/*$/i;
  return typeof declared === "string" && isSame(urls, declared.replace(id, ""), live);
}

export const metastoreDefinition: Definition<MetastoreDeclaration> = {
  type: "Metastore",
  schema,
  nameField: "name",
  rules: {
    account: accountRule,
    name: rename({ as: ignoringCase }),
    region: replace("a metastore stays in its region", { as: ignoringCase }),
    storageRoot: replace("its data cannot be moved", { as: sameUrl, satisfiedBy: isRootWithId }),
    externalAccessEnabled: inPlace({ clearWith: false }),
    owner: inPlace({ as: ignoringCase, staysIfRemoved: true }),
    ...rootCredentialRules,
    storageRootCredentialId: inPlace({ as: ignoringCase, staysIfRemoved: true }),
    deltaSharingScope: inPlace({ clearWith: "INTERNAL" }),
    deltaSharingRecipientTokenLifetimeInSeconds: inPlace({ staysIfRemoved: true }),
    deltaSharingOrganizationName: inPlace({ staysIfRemoved: true }),
    deltaSharingSecureConnectEnablement: inPlace({ clearWith: "PER_RECIPIENT_ENABLEMENT" }),
    cleanRoomSecureConnectEnablement: inPlace({ clearWith: "DISABLED" }),
    privilegeModelVersion: inPlace({ staysIfRemoved: true }),
    extra: inPlace({ staysIfRemoved: true }),
    ifExists: option(),
    allowReplace: option(),
    forceDestroy: option(),
  },
  ...rootCredentialTraits,
  outputs: [
    "cloud",
    "globalMetastoreId",
    "rootCredentialId",
    "externalId",
    "unityCatalogIamArn",
    "serviceAccountEmail",
  ],
  holds: { contents: "its grants, and under forceDestroy its catalogs and their data," },
  hasGlobalIds: true,
  // An account takes one metastore of a name, and one in a region. One that was adopted may not say where it is.
  clashes: (applied, wanted) =>
    applied.region === undefined ||
    applied.name?.toLowerCase() === wanted.name?.toLowerCase() ||
    isSameRegion(applied.region, wanted.region),
  obstacle: (_applied, wanted) => (wanted.region === undefined ? "A new one needs a region. Declare it." : undefined),
  insteadOf: {
    ...INSTEAD_OF_ACCOUNT_ID,
    ...insteadOfRootCredentialOutputs,
    api: "It is always made in the account. Remove api.",
    providerConfig:
      "It is made in the account, not through a workspace. Give the resource account: { accountId } instead.",
    storageRootCredentialName: "Give rootCredential: { name } with its identity, or storageRootCredentialId.",
    defaultDataAccessConfigId: "Give rootCredential or storageRootCredentialId instead.",
  },
  checks: [
    (args, report) => {
      if (!presenceIn(args).region && args.ifExists !== "adopt")
        report("region", 'is missing. Give that of its workspaces, such as "eu-west-1".');
    },
    (args, report) => atMostOneOf(presenceIn(args), ["rootCredential", "storageRootCredentialId"], report),
    ({ rootCredential }, report) => {
      if (rootCredential) exactlyOneOf(presenceIn(rootCredential), IDENTITIES, reportUnder(report, "rootCredential"));
    },
  ],
  advice: [
    ({ applied, changes }) =>
      applied?.rootCredential?.name !== undefined &&
      changes.some(({ path, kind }) => path.join(".") === "rootCredential.name" && kind === "changed")
        ? "gets a new root credential, as rootCredential.name changed. The old one stays, for whatever else uses it."
        : undefined,
  ],
};

export interface MetastoreArgs extends Inputs<Omit<MetastoreDeclaration, "rootCredential">> {
  /** The storage credential with which Databricks reaches `storageRoot`. It is made in the metastore, and goes with it. */
  rootCredential?: pulumi.Input<RootCredentialArgs | undefined>;
}

export interface Metastore extends Omit<Outputs<MetastoreDeclaration>, "name"> {
  /** Its name, as declared. It changes only once a rename has landed. */
  readonly name: pulumi.Output<string>;
  /** `"aws"`, `"azure"` or `"gcp"`. */
  readonly cloud: pulumi.Output<string>;
  /** The id by which others share data with it, as `cloud:region:id`. */
  readonly globalMetastoreId: pulumi.Output<string>;
  /** The id of the storage credential that `rootCredential` declares. */
  readonly rootCredentialId: pulumi.Output<string>;
  /** For a root credential on AWS: the `sts:ExternalId` of the role's trust policy. */
  readonly externalId: pulumi.Output<string>;
  /** For a root credential on AWS: the principal that the role must trust. */
  readonly unityCatalogIamArn: pulumi.Output<string>;
  /** For a root credential on Google Cloud: the service account to let into the bucket. */
  readonly serviceAccountEmail: pulumi.Output<string>;
}

/**
 * A metastore of Unity Catalog, which holds the catalogs of one region of the account. A changed `name` renames it in
 * place, and it is deleted only if it is empty.
 *
 * @example
 * const metastore = new Metastore("ireland", {
 *   region: "eu-west-1",
 *   owner: "data-admins",
 *   storageRoot: "s3://acme-metastore",
 *   rootCredential: { awsIamRole: { roleArn: "arn:aws:iam::123456789012:role/metastore" } },
 * });
 */
export class Metastore extends Resource {
  /** The id in the Databricks account. */
  readonly metastoreId: pulumi.Output<string>;

  constructor(name: string, args: MetastoreArgs, opts?: pulumi.CustomResourceOptions) {
    super(metastoreDefinition, name, args, opts);
    this.metastoreId = this.id;
  }
}
