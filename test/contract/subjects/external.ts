import type { Emulator } from "../../../src/emulator/index.js";
import type { Change, FieldChange, Subject } from "../subject.js";

const API = "/api/2.1/unity-catalog";
const GROUP = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/data";

const role = (name: string) => `arn:aws:iam::123456789012:role/${name}`;
const connector = (name: string) => `${GROUP}/providers/Microsoft.Databricks/accessConnectors/${name}`;

type Collection = "storageCredentials" | "serviceCredentials" | "externalLocations" | "connections";

/** Arguments, and what the object holds after the one write that they take. */
type Edit = [args: Change["args"], live: object, isRepetition?: boolean];

const repetition = ([args, live]: Edit): Edit => [args, live, true];

/** What every subject here has. Objects are given with the secrets that no read shows. */
function subject(
  type: string,
  collection: Collection,
  path: string,
  edits: readonly Edit[],
  more: readonly Change[] = [],
) {
  const writes = [`PATCH ${API}/${path}/subject`];
  return {
    type,
    needsMetastore: true,
    importedAs: "subject",
    objects: (service: Emulator) =>
      service[collection]
        .list()
        .map(({ fields, storedFields, bindings }) => ({ ...fields, stored: storedFields, bindings })),
    changes: [...edits.map(([args, live, isRepetition]) => ({ args, writes, live, isRepetition })), ...more],
  } satisfies Partial<Subject>;
}

const renamed: Edit = [{ name: "Renamed" }, { name: "renamed" }];
const commented: Edit = [{ comment: "new" }, { comment: "new" }];
const givenAway: Edit = [{ owner: "account users" }, { owner: "account users" }];
const readOnly: Edit = [{ readOnly: true }, { read_only: true }];
const comment = { args: { comment: "old" }, live: { comment: "old" } };
const options: Change = { args: { forceUpdate: true, forceDestroy: true }, effect: "none" };

const isolated = (securableType: string, path: string): Change => ({
  args: { isolationMode: "ISOLATION_MODE_ISOLATED", workspaceBindings: [{ workspaceId: 42 }], skipValidation: true },
  writes: [`PATCH ${API}/bindings/${securableType}/subject`, `PATCH ${API}/${path}/subject`],
  live: { isolation_mode: "ISOLATION_MODE_ISOLATED", bindings: { 42: "BINDING_TYPE_READ_WRITE" } },
});

const extra: FieldChange = { to: { comment: "new" } };

const boundByOthers = (collection: Collection): Subject["foreign"] => ({
  add: (service) => service[collection].list()[0]?.bind("7"),
  live: { bindings: { 7: "BINDING_TYPE_READ_WRITE" } },
});

const storageCredential = (edits: readonly Edit[], more?: readonly Change[]) =>
  subject("StorageCredential", "storageCredentials", "storage-credentials", edits, more);
const serviceCredential = (edits: readonly Edit[], more?: readonly Change[]) =>
  subject("ServiceCredential", "serviceCredentials", "credentials", edits, more);

const onAws = {
  variant: "on AWS",
  args: { awsIamRole: { roleArn: role("first") }, allowReplace: true },
  fields: { extra },
  removable: comment,
};
const otherRole: Edit = [{ awsIamRole: { roleArn: role("second") } }, { aws_iam_role: { role_arn: role("second") } }];

const onAzure = {
  variant: "on Azure",
  isRepetition: true,
  cloud: "azure",
  args: { azureManagedIdentity: { accessConnectorId: connector("first") }, allowReplace: true },
} as const;
const otherConnector: Edit = [
  { azureManagedIdentity: { accessConnectorId: connector("second") } },
  { azure_managed_identity: { access_connector_id: connector("second") } },
];

const onGcp = {
  variant: "on Google Cloud",
  isRepetition: true,
  cloud: "gcp",
  args: { databricksGcpServiceAccount: {}, allowReplace: true },
  fields: {
    databricksGcpServiceAccount: {
      from: { databricksGcpServiceAccount: undefined, awsIamRole: { roleArn: role("first") } },
      to: {},
      with: { awsIamRole: undefined },
      effect: "replace",
    },
  },
} as const;

const principal = { directoryId: "tenant", applicationId: "application", clientSecret: "first-secret" };
const token = { accountId: "account", accessKeyId: "first-id", secretAccessKey: "first-secret" };

function location(url: string, identity: object, edits: readonly Edit[], more?: readonly Change[]) {
  return {
    ...subject("ExternalLocation", "externalLocations", "external-locations", edits, more),
    async needs(_declare, { storageCredentials }) {
      if (storageCredentials.list().length === 0)
        for (const name of ["first", "second"]) storageCredentials.add({ name, ...identity });
      return {};
    },
    args: { url, credentialName: "first", allowReplace: true },
  } satisfies Subject;
}

const queue = (args: object, live: object): Edit => [{ fileEventQueue: args }, { file_event_queue: live }];

const login = { host: "db.example.com", user: "reader", password: "first-secret" };

export const subjects: Subject[] = [
  {
    ...onAws,
    ...storageCredential(
      [renamed, givenAway, commented, repetition(readOnly), otherRole],
      [options, isolated("storage_credential", "storage-credentials")],
    ),
    foreign: boundByOthers("storageCredentials"),
    zeros: { args: { readOnly: false }, sent: { read_only: false }, from: { readOnly: true } },
  },
  { ...onAzure, ...storageCredential([otherConnector]) },
  { ...onGcp, ...storageCredential([readOnly]) },
  {
    ...storageCredential([
      [
        { azureServicePrincipal: { ...principal, applicationId: "another" } },
        { stored: { azure_service_principal: { application_id: "another", client_secret: "first-secret" } } },
      ],
    ]),
    variant: "with a service principal",
    cloud: "azure",
    args: { azureServicePrincipal: principal, allowReplace: true },
  },
  {
    ...storageCredential([
      [
        { cloudflareApiToken: { ...token, accessKeyId: "second-id", secretAccessKey: "second-secret" } },
        { stored: { cloudflare_api_token: { access_key_id: "second-id", secret_access_key: "second-secret" } } },
      ],
    ]),
    variant: "for Cloudflare",
    isRepetition: true,
    args: { cloudflareApiToken: token, allowReplace: true },
  },
  {
    ...onAws,
    ...serviceCredential(
      [renamed, repetition(givenAway), repetition(commented), otherRole],
      [options, { ...isolated("credential", "credentials"), isRepetition: true }],
    ),
    foreign: boundByOthers("serviceCredentials"),
    zeros: { args: { comment: "" }, sent: { comment: "" }, from: { comment: "old" } },
  },
  { ...onAzure, ...serviceCredential([otherConnector]) },
  { ...onGcp, ...serviceCredential([commented]) },
  {
    ...location(
      "s3://lake",
      { aws_iam_role: { role_arn: role("lake") } },
      [
        renamed,
        repetition(givenAway),
        repetition(commented),
        repetition(readOnly),
        [{ url: "s3://lake/data/" }, { url: "s3://lake/data" }],
        [{ credentialName: "second" }, { credential_name: "second" }],
        repetition([{ fallback: true }, { fallback: true }]),
        repetition([{ enableFileEvents: false }, { effective_enable_file_events: false }]),
        [
          { encryptionDetails: { sseEncryptionDetails: { algorithm: "AWS_SSE_S3" } } },
          { encryption_details: { sse_encryption_details: { algorithm: "AWS_SSE_S3" } } },
        ],
      ],
      [options, { ...isolated("external_location", "external-locations"), isRepetition: true }],
    ),
    variant: "on AWS",
    fields: { extra },
    foreign: boundByOthers("externalLocations"),
    removable: comment,
    zeros: { args: { enableFileEvents: false }, sent: { enable_file_events: false }, from: { enableFileEvents: true } },
  },
  {
    ...location(
      "abfss://lake@acme.dfs.core.windows.net",
      { azure_managed_identity: { access_connector_id: connector("lake") } },
      [
        queue(
          { managedAqs: { resourceGroup: "data", subscriptionId: "main" } },
          { managed_aqs: { resource_group: "data" } },
        ),
      ],
    ),
    variant: "on Azure",
    isRepetition: true,
    cloud: "azure",
  },
  {
    ...location("gs://lake", { databricks_gcp_service_account: {} }, [
      queue({ managedPubsub: {} }, { managed_pubsub: {} }),
    ]),
    variant: "on Google Cloud",
    isRepetition: true,
    cloud: "gcp",
  },
  {
    ...subject(
      "ExternalConnection",
      "connections",
      "connections",
      [
        renamed,
        givenAway,
        [
          { options: { ...login, host: "replica.example.com" } },
          { stored: { options: { ...login, host: "replica.example.com" } } },
        ],
        [{ secrets: { sslKey: "main.default.ssl" } }, { secrets: { sslKey: "main.default.ssl" } }],
        [{ environmentSettings: { environmentVersion: "4" } }, { environment_settings: { environment_version: "4" } }],
      ],
      [
        options,
        { args: { connectionType: "MYSQL" }, effect: "replace", live: { connection_type: "MYSQL" } },
        { args: { comment: "new" }, effect: "replace", live: { comment: "new" }, isRepetition: true },
        {
          args: { properties: { team: "b" } },
          effect: "replace",
          live: { properties: { team: "b" } },
          isRepetition: true,
        },
        {
          args: { readOnly: false },
          effect: "replace",
          live: { read_only: false },
          isNoDrift: true,
          isRepetition: true,
        },
      ],
    ),
    args: { connectionType: "POSTGRESQL", options: login, allowReplace: true },
    fields: { extra: { to: { environment_settings: { environment_version: "4" } } } },
    foreign: {
      add: (service) => service.connections.list()[0]?.edit({ options: { theirs: "1" } }),
      live: { options: { theirs: "1" } },
    },
    removable: { args: { options: { ...login, port: "5433" } }, live: { options: { port: "5433" } } },
    zeros: { args: { comment: "", readOnly: false }, sent: { comment: "", read_only: false } },
  },
];
