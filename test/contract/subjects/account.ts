import _ from "lodash";
import type { Emulator } from "../../../src/emulator/index.js";
import { inAccount } from "../../providers/access/levels.js";
import {
  classic,
  configIn,
  GCP,
  gcpNetwork,
  KEY,
  network,
  REGION,
  ROLE,
  SERVERLESS,
} from "../../providers/account/parts.js";
import { type Change, type FieldChange, type Needed, SUBJECT, type Subject } from "../subject.js";

type Collection = Parameters<Emulator["provisioning"]["configurations"]>[0];

const env = (service: Emulator) => service.accountEnv;
const held = (collection: Collection) => (service: Emulator) =>
  _.map(service.provisioning.configurations(collection), "details");
const replacing = (args: object, live: object): Change => ({ args: { ...args }, effect: "replace", live });

const idOf =
  (type: string, args: object): Needed =>
  async (declare) =>
    (await declare(type, "needed", args)).id;
const replacedBy = (to: unknown, more?: Partial<FieldChange>): FieldChange => ({ to, effect: "replace", ...more });
/** Databricks cannot rename a configuration, so a new name is only recorded. */
const newName: FieldChange = { to: "renamed", effect: "none" };

const IMMUTABLE = "A configuration cannot be edited";
const lacks = { foreign: IMMUTABLE, removable: IMMUTABLE, zeros: "No argument may be 0, false or empty" };

const awsEndpoint = idOf("VpcEndpoint", { awsVpcEndpointId: "vpce-a", region: REGION });
const gcpVpcEndpointInfo = { projectId: "acme", pscEndpointName: "office", endpointRegion: "europe-west1" };
const gcpEndpoint = idOf("VpcEndpoint", { gcpVpcEndpointInfo });
const restApiThrough = (endpoint: Needed) =>
  replacedBy(async (declare, service) => ({ restApi: [await endpoint(declare, service)] }));
const restApiInExtra = (endpoint: Needed) =>
  replacedBy(async (declare, service) => ({ vpc_endpoints: { rest_api: [await endpoint(declare, service)] } }));
const gcpKeyInfo = { kmsKeyId: "projects/acme/locations/europe-west1/keyRings/data/cryptoKeys/databricks" };

const awsCredentials: Subject = {
  type: "AwsCredentials",
  args: { roleArn: ROLE },
  objects: held("credentials"),
  changes: [
    replacing({ roleArn: `${ROLE}-2` }, { aws_credentials: { sts_role: { role_arn: `${ROLE}-2` } } }),
    { args: { ifExists: "fail" }, effect: "none" },
  ],
  fields: {
    credentialsName: newName,
    extra: "The API has no optional field, and the emulator keeps none that it does not know",
  },
  lacks,
};

const awsStorage: Subject = {
  type: "AwsStorage",
  args: { bucketName: "acme-root" },
  objects: held("storage-configurations"),
  changes: [replacing({ roleArn: ROLE }, { root_bucket_info: { bucket_name: "acme-root" }, role_arn: ROLE })],
  fields: {
    storageConfigurationName: newName,
    bucketName: replacedBy("acme-other", { live: { root_bucket_info: { bucket_name: "acme-other" } } }),
    extra: replacedBy({ role_arn: ROLE }),
  },
  lacks,
};

const awsNetwork: Subject = {
  type: "AwsNetwork",
  args: network("a"),
  objects: held("networks"),
  changes: [replacing(network("b"), { vpc_id: "vpc-b" })],
  fields: {
    networkName: newName,
    vpcEndpoints: restApiThrough(awsEndpoint),
    extra: restApiInExtra(awsEndpoint),
  },
  lacks,
};

const googleNetwork: Subject = {
  type: "GcpNetwork",
  cloud: "gcp",
  args: gcpNetwork(),
  objects: held("networks"),
  changes: [replacing(gcpNetwork("more"), { gcp_network_info: { subnet_id: "more" } })],
  fields: { networkName: newName, vpcEndpoints: restApiThrough(gcpEndpoint), extra: restApiInExtra(gcpEndpoint) },
  lacks,
};

const customerManagedKey: Subject = {
  type: "CustomerManagedKey",
  args: { useCases: ["STORAGE"], awsKeyInfo: { keyArn: KEY } },
  objects: held("customer-managed-keys"),
  changes: [replacing({ useCases: ["MANAGED_SERVICES"] }, { use_cases: ["MANAGED_SERVICES"] })],
  fields: {
    awsKeyInfo: replacedBy({ keyArn: `${KEY}-2` }),
    gcpKeyInfo: replacedBy(
      { ...gcpKeyInfo, manual: true },
      { cloud: "gcp", from: { awsKeyInfo: undefined, gcpKeyInfo } },
    ),
    extra: replacedBy({ aws_key_info: { key_alias: "data" } }),
  },
  lacks: _.omit(lacks, "zeros"),
  zeros: {
    args: { awsKeyInfo: { keyArn: KEY, reuseKeyForClusterVolumes: false } },
    sent: { aws_key_info: { reuse_key_for_cluster_volumes: false } },
  },
};

const privateAccessSettings: Subject = {
  type: "PrivateAccessSettings",
  cloud: "gcp",
  args: { region: "europe-west1", publicAccessEnabled: true },
  objects: held("private-access-settings"),
  changes: [
    {
      args: { privateAccessSettingsName: "renamed" },
      writes: [/^PUT .*private-access-settings/],
      // A replacement gets a suffix where the account allows no namesake.
      live: {
        private_access_settings_name: expect.stringMatching(/^renamed(-[0-9a-f]{6})?$/),
        public_access_enabled: true,
      },
    },
    replacing({ region: "us-east4" }, { region: "us-east4" }),
  ],
  fields: {
    publicAccessEnabled: { to: false },
    privateAccessLevel: { to: "ENDPOINT" },
    allowedVpcEndpointIds: {
      from: { privateAccessLevel: "ENDPOINT" },
      to: async (declare, service) => [await gcpEndpoint(declare, service)],
    },
    exclusive: { to: true, effect: "none" },
    extra: { to: { private_access_level: "ENDPOINT" } },
  },
  lacks: { removable: "The level, which others set here, and the endpoints are dropped among the fields" },
  foreign: {
    add: (service) =>
      service.provisioning.configuration("private-access-settings", SUBJECT).edit({ private_access_level: "ENDPOINT" }),
    live: { private_access_level: "ENDPOINT" },
  },
  zeros: { args: { publicAccessEnabled: false }, sent: { public_access_enabled: false }, from: {} },
};

const vpcEndpoint: Subject = {
  type: "VpcEndpoint",
  args: { awsVpcEndpointId: "vpce-a", region: REGION },
  objects: held("vpc-endpoints"),
  changes: [replacing({ awsVpcEndpointId: "vpce-b" }, { aws_vpc_endpoint_id: "vpce-b", state: "available" })],
  fields: {
    vpcEndpointName: newName,
    region: replacedBy("us-east-1"),
    gcpVpcEndpointInfo: replacedBy(
      { ...gcpVpcEndpointInfo, pscEndpointName: "other" },
      { cloud: "gcp", from: { awsVpcEndpointId: undefined, region: undefined, gcpVpcEndpointInfo } },
    ),
    extra: "Every field of the API is required on its cloud, and the emulator keeps none that it does not know",
  },
  lacks,
};

const made = (service: Emulator) =>
  _.map(_.reject(service.provisioning.workspaces(), { id: service.workspaceId }), "details");
const PATCH = /^PATCH .*\/workspaces\/\d+$/;

const guarded = { allowReplace: true };

/** What the workspaces of both clouds have. `key` and `networkOf` give the arguments of that cloud's configurations. */
function workspaceFields(
  region: string,
  key: object,
  networkType: string,
  networkOf: (name: string) => object,
): Subject["fields"] {
  const onNetwork =
    (name: string): Needed =>
    async (declare) =>
      (await declare(networkType, `network-${name}`, networkOf(name))).id;
  return {
    workspaceName: { to: "renamed", effect: "refused" },
    pricingTier: { to: "ENTERPRISE", effect: "refused" },
    networkId: { from: { networkId: onNetwork("a") }, to: onNetwork("b") },
    privateAccessSettingsId: { to: idOf("PrivateAccessSettings", { region, publicAccessEnabled: true }) },
    managedServicesCustomerManagedKeyId: { to: idOf("CustomerManagedKey", { useCases: ["MANAGED_SERVICES"], ...key }) },
    storageCustomerManagedKeyId: { to: idOf("CustomerManagedKey", { useCases: ["STORAGE"], ...key }) },
    networkConnectivityConfigId: { to: (_declare, service) => configIn(service, region) },
    extra: { to: (_declare, service) => ({ network_connectivity_config_id: configIn(service, region) }) },
  };
}

const awsWorkspace: Subject = {
  type: "AwsWorkspace",
  needs: (declare) => classic(declare),
  args: { customTags: { team: "data" } },
  objects: made,
  changes: [
    { args: { customTags: { team: "ml" } }, writes: [PATCH], live: { custom_tags: { team: "ml" } } },
    replacing({ awsRegion: "us-east-1", allowReplace: true }, { aws_region: "us-east-1", workspace_status: "RUNNING" }),
  ],
  fields: {
    ...workspaceFields(REGION, { awsKeyInfo: { keyArn: KEY } }, "AwsNetwork", network),
    computeMode: replacedBy("SERVERLESS", { from: guarded, with: { credentialsId: undefined } }),
    credentialsId: { to: idOf("AwsCredentials", { roleArn: `${ROLE}-2` }) },
    storageConfigurationId: replacedBy(idOf("AwsStorage", { bucketName: "acme-other" }), { from: guarded }),
    deploymentName: replacedBy((_declare, service) => (service.provisioning.setDeploymentPrefix("acme"), "data"), {
      from: guarded,
      live: { deployment_name: "acme-data" },
    }),
    customTags: { to: { team: "ml" }, stays: /cannot remove a workspace's last tag/ },
  },
  foreign: {
    add(service) {
      const workspace = service.provisioning.workspace(SUBJECT);
      workspace.edit({ custom_tags: { ...(workspace.details.custom_tags as object), owner: "finance" } });
    },
    live: { custom_tags: { owner: "finance" } },
  },
  removable: { args: { customTags: { team: "data", stage: "dev" } }, live: { custom_tags: { stage: "dev" } } },
  zeros: { args: { customTags: { team: "" } }, sent: { custom_tags: { team: "" } }, from: {} },
};

const gcpWorkspace: Subject = {
  type: "GcpWorkspace",
  cloud: "gcp",
  needs: async (_declare, service) => (configIn(service, GCP.location), {}),
  args: GCP,
  objects: made,
  changes: [
    { args: { networkConnectivityConfigId: "ncc" }, writes: [PATCH], live: { network_connectivity_config_id: "ncc" } },
    replacing({ location: "us-east4", allowReplace: true }, { location: "us-east4" }),
  ],
  fields: {
    ...workspaceFields(GCP.location, { gcpKeyInfo }, "GcpNetwork", gcpNetwork),
    computeMode: replacedBy("SERVERLESS", { from: guarded }),
    cloudResourceContainer: replacedBy({ gcp: { projectId: "other" } }, { from: guarded }),
    gcpManagedNetworkConfig: replacedBy({ subnetCidr: "10.0.0.0/20" }, { from: guarded }),
  },
  lacks: {
    foreign: "It has no tags, and an update names only the fields that changed",
    removable: "The API cannot take any of its fields back",
    zeros: lacks.zeros,
  },
};

/** The metastores of each start of the service, whose clock is new too. Each is made when it is first asked for. */
const metastores = new WeakMap<object, string[]>();
function metastoreIn(service: Emulator, index = 0): string {
  const ids = metastores.get(service.clock) ?? [];
  metastores.set(service.clock, ids);
  return (ids[index] ??= service.provisioning.addMetastore());
}

const anotherWorkspace: Needed = async (declare, service) => {
  await declare("AwsWorkspace", "other", SERVERLESS);
  return service.provisioning.workspace("other").id;
};

const metastoreAssignment: Subject = {
  type: "MetastoreAssignment",
  needs: async (_declare, service) => ({ workspaceId: service.workspaceId, metastoreId: metastoreIn(service) }),
  args: {},
  objects: (service) => _.compact([service.provisioning.workspace(service.workspaceId).metastore]),
  changes: [{ args: { defaultCatalogName: "main" }, writes: [/^PUT /], live: { defaultCatalogName: "main" } }],
  fields: {
    workspaceId: replacedBy(anotherWorkspace, {
      objects: (service) => [{ isAssigned: service.provisioning.workspace("other").metastore !== undefined }],
      live: { isAssigned: true },
    }),
    metastoreId: {
      to: (_declare, service) => metastoreIn(service, 1),
      objects: (service) => [
        {
          isMoved:
            service.provisioning.workspace(service.workspaceId).metastore?.metastoreId === metastoreIn(service, 1),
        },
      ],
      live: { isMoved: true },
    },
  },
  lacks: { foreign: "A workspace has one metastore and one default catalog", zeros: lacks.zeros },
  removable: { args: { defaultCatalogName: "sales" }, live: { defaultCatalogName: "sales" } },
  isTakenOver: true,
};

const workspaceAssignment: Subject = {
  type: "WorkspaceAssignment",
  async needs(declare, service) {
    const { workspaceId } = service;
    await declare("MetastoreAssignment", "metastore", { workspaceId, metastoreId: metastoreIn(service) });
    const group =
      _.find(service.accountIdentities.groups(), { name: "analysts" }) ??
      service.accountIdentities.addGroup("analysts");
    return { workspaceId, principalId: group.id };
  },
  args: {},
  objects(service) {
    const { assignments } = service.provisioning.workspace(service.workspaceId);
    return "analysts" in assignments ? [assignments] : [];
  },
  changes: [{ args: { permissions: ["ADMIN"] }, writes: [/^PUT /], live: { analysts: "ADMIN" } }],
  fields: {
    workspaceId: replacedBy(
      async (declare, service) => {
        const workspaceId = await anotherWorkspace(declare, service);
        await declare("MetastoreAssignment", "other", { workspaceId, metastoreId: metastoreIn(service) });
        return workspaceId;
      },
      { objects: (service) => [service.provisioning.workspace("other").assignments], live: { analysts: "USER" } },
    ),
    principalId: replacedBy(async (declare, service) => (await declare("Group", "finance", inAccount(service))).id, {
      objects: (service) => [service.provisioning.workspace(service.workspaceId).assignments],
      live: { finance: "USER" },
    }),
    userName: "It is played as groupName is, and test/providers/account/own-assignments.test.ts has each kind of name",
    servicePrincipalName: "The same as for userName",
  },
  lacks: { zeros: lacks.zeros },
  foreign: {
    add: (service) =>
      service.provisioning
        .workspace(service.workspaceId)
        .assign(service.accountIdentities.addGroup("finance").id, "USER"),
    live: { finance: "USER" },
  },
  removable: { args: { permissions: ["ADMIN"] }, live: { analysts: "ADMIN" } },
  isTakenOver: true,
};

const assignedHere = (service: Emulator) => service.provisioning.workspace(service.workspaceId).assignments;

/** It has only the workspace's credentials. */
const ownAssignment: Subject = {
  type: "WorkspaceAssignment",
  variant: "by a workspace admin",
  needsMetastore: true,
  needs(_declare, service) {
    for (const name of _.difference(["analysts", "finance"], _.map(service.accountIdentities.groups(), "name")))
      service.accountIdentities.addGroup(name);
    return Promise.resolve({});
  },
  args: { groupName: "analysts" },
  objects: workspaceAssignment.objects,
  changes: workspaceAssignment.changes,
  fields: {
    groupName: replacedBy("finance", { objects: (service) => [assignedHere(service)], live: { finance: "USER" } }),
  },
  isTakenOver: true,
};

const inTheAccount: Subject[] = [
  awsCredentials,
  awsStorage,
  awsNetwork,
  googleNetwork,
  customerManagedKey,
  privateAccessSettings,
  vpcEndpoint,
  awsWorkspace,
  { type: "AwsWorkspace", variant: "serverless", args: SERVERLESS, objects: made, changes: [] },
  gcpWorkspace,
  metastoreAssignment,
  workspaceAssignment,
];

export const subjects: Subject[] = [...inTheAccount.map((subject) => ({ ...subject, env })), ownAssignment];
