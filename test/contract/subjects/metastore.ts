import type { Emulator } from "../../../src/emulator/index.js";
import type { Change, Needed, Subject } from "../subject.js";

const PUT = /^PUT \/api\/2.0\/accounts\/[^/]+\/metastores\/[^/]+$/;
const ROLE = "arn:aws:iam::123456789012:role/metastore";

const setting = (args: Change["args"], live: object): Change => ({ args, writes: [PUT], live });
const plainSetting: typeof setting = (args, live) => ({ ...setting(args, live), isRepetition: true });

/** The id of a credential that someone else adds to the metastore, once that is there. */
const theirCredential: Needed = (_declare, service) => {
  const [made] = service.metastores.list();
  if (!made) return undefined;
  service.setMetastore(made.id);
  const { list, add } = service.storageCredentials;
  return (list()[0] ?? add({ name: "theirs", aws_iam_role: { role_arn: ROLE } })).id;
};

const common = {
  type: "Metastore",
  env: (service: Emulator) => service.accountEnv,
  objects: (service: Emulator) => service.metastores.list().map(({ fields }) => fields),
};

// A metastore is born with a catalog, so it is never empty.
const args = { region: "eu-west-1", storageRoot: "s3://lake", allowReplace: true, forceDestroy: true };

const plain: Subject = {
  ...common,
  // A rename goes through a workspace.
  async needs(_declare, service) {
    const [made] = service.metastores.list();
    if (made) service.setMetastore(made.id);
    return {};
  },
  args,
  changes: [
    { args: { name: "Renamed" }, writes: [/^PATCH .*unity-catalog\/metastores\//], live: { name: "renamed" } },
    { args: { region: "us-east-1" }, effect: "replace", live: { region: "us-east-1" } },
    {
      args: { storageRoot: "s3://other/data/" },
      effect: "replace",
      live: { storage_root: expect.stringContaining("s3://other/data/") },
    },
    setting({ owner: "account users" }, { owner: "account users" }),
    setting({ externalAccessEnabled: true }, { external_access_enabled: true }),
    setting({ deltaSharingScope: "INTERNAL_AND_EXTERNAL" }, { delta_sharing_scope: "INTERNAL_AND_EXTERNAL" }),
    plainSetting(
      { deltaSharingRecipientTokenLifetimeInSeconds: 3600 },
      { delta_sharing_recipient_token_lifetime_in_seconds: 3600 },
    ),
    plainSetting({ deltaSharingOrganizationName: "acme" }, { delta_sharing_organization_name: "acme" }),
    plainSetting(
      { deltaSharingSecureConnectEnablement: "NEW_RECIPIENTS_ENABLED" },
      { delta_sharing_secure_connect_enablement: "NEW_RECIPIENTS_ENABLED" },
    ),
    plainSetting({ cleanRoomSecureConnectEnablement: "ENABLED" }, { clean_room_secure_connect_enablement: "ENABLED" }),
    plainSetting({ privilegeModelVersion: "1.1" }, { privilege_model_version: "1.1" }),
    {
      args: { rootCredential: { awsIamRole: { roleArn: ROLE } } },
      writes: [/^POST .*storage-credentials$/, PUT],
      live: { storage_root_credential_name: "metastore-root" },
    },
    { args: { ifExists: "fail" }, effect: "none" },
  ],
  fields: {
    storageRootCredentialId: { to: theirCredential, live: { storage_root_credential_name: "theirs" } },
    extra: { to: { delta_sharing_organization_name: "acme" } },
    forceDestroy: { from: { forceDestroy: false }, to: true, effect: "none" },
  },
  foreign: {
    add: (service) => service.metastores.list()[0]?.edit({ added_by_the_service: "1" }),
    live: { added_by_the_service: "1" },
  },
  removable: { args: { externalAccessEnabled: true }, live: { external_access_enabled: true } },
  zeros: {
    args: { externalAccessEnabled: false },
    sent: { metastore_info: { external_access_enabled: false } },
    from: { externalAccessEnabled: true },
  },
};

const withRootCredential: Subject = {
  ...common,
  variant: "with a root credential",
  args: { ...args, owner: "account users", rootCredential: { awsIamRole: { roleArn: ROLE } } },
  objects: (service) =>
    service.metastores.list().map(({ id, fields }) => {
      // Credentials are seen through a workspace.
      service.setMetastore(id);
      return { ...fields, credentials: service.storageCredentials.list().map((each) => each.fields) };
    }),
  changes: [
    {
      args: { rootCredential: { awsIamRole: { roleArn: `${ROLE}-2` } } },
      writes: [/^PUT .*storage-credentials\/metastore-root$/],
      live: { credentials: [{ aws_iam_role: { role_arn: `${ROLE}-2` }, used_for_managed_storage: true }] },
    },
  ],
};

export const subjects: Subject[] = [plain, withRootCredential];
