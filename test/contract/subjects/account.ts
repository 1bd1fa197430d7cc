import _ from "lodash";
import type { Emulator } from "../../../src/emulator/index.js";
import { classic, GCP, gcpNetwork, KEY, network, REGION, ROLE, SERVERLESS } from "../../providers/account/parts.js";
import { type Change, SUBJECT, type Subject } from "../subject.js";

type Collection = Parameters<Emulator["provisioning"]["configurations"]>[0];

const env = (service: Emulator) => service.accountEnv;
const held = (collection: Collection) => (service: Emulator) =>
  _.map(service.provisioning.configurations(collection), "details");
const replacing = (args: object, live: object): Change => ({ args: { ...args }, effect: "replace", live });

const awsCredentials: Subject = {
  type: "AwsCredentials",
  args: { roleArn: ROLE },
  objects: held("credentials"),
  changes: [
    replacing({ roleArn: `${ROLE}-2` }, { aws_credentials: { sts_role: { role_arn: `${ROLE}-2` } } }),
    { args: { ifExists: "fail" }, effect: "none" },
  ],
};

const awsStorage: Subject = {
  type: "AwsStorage",
  args: { bucketName: "acme-root" },
  objects: held("storage-configurations"),
  changes: [replacing({ roleArn: ROLE }, { root_bucket_info: { bucket_name: "acme-root" }, role_arn: ROLE })],
};

const awsNetwork: Subject = {
  type: "AwsNetwork",
  args: network("a"),
  objects: held("networks"),
  changes: [replacing(network("b"), { vpc_id: "vpc-b" })],
};

const googleNetwork: Subject = {
  type: "GcpNetwork",
  cloud: "gcp",
  args: gcpNetwork(),
  objects: held("networks"),
  changes: [replacing(gcpNetwork("more"), { gcp_network_info: { subnet_id: "more" } })],
};

const customerManagedKey: Subject = {
  type: "CustomerManagedKey",
  args: { useCases: ["STORAGE"], awsKeyInfo: { keyArn: KEY } },
  objects: held("customer-managed-keys"),
  changes: [replacing({ useCases: ["MANAGED_SERVICES"] }, { use_cases: ["MANAGED_SERVICES"] })],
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
};

const made = (service: Emulator) =>
  _.map(_.reject(service.provisioning.workspaces(), { id: service.workspaceId }), "details");
const PATCH = /^PATCH .*\/workspaces\/\d+$/;

const awsWorkspace: Subject = {
  type: "AwsWorkspace",
  needs: (declare) => classic(declare),
  args: { customTags: { team: "data" } },
  objects: made,
  changes: [
    { args: { customTags: { team: "ml" } }, writes: [PATCH], live: { custom_tags: { team: "ml" } } },
    replacing({ awsRegion: "us-east-1", allowReplace: true }, { aws_region: "us-east-1", workspace_status: "RUNNING" }),
  ],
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
  args: GCP,
  objects: made,
  changes: [
    { args: { networkConnectivityConfigId: "ncc" }, writes: [PATCH], live: { network_connectivity_config_id: "ncc" } },
    replacing({ location: "us-east4", allowReplace: true }, { location: "us-east4" }),
  ],
};

/** The one metastore of each start of the service, whose clock is new too. */
const metastores = new WeakMap<object, string>();
function metastoreIn(service: Emulator): string {
  if (!metastores.has(service.clock)) metastores.set(service.clock, service.provisioning.addMetastore());
  return metastores.get(service.clock) as string;
}

const metastoreAssignment: Subject = {
  type: "MetastoreAssignment",
  needs: async (_declare, service) => ({ workspaceId: service.workspaceId, metastoreId: metastoreIn(service) }),
  args: {},
  objects: (service) => _.compact([service.provisioning.workspace(service.workspaceId).metastore]),
  changes: [{ args: { defaultCatalogName: "main" }, writes: [/^PUT /], live: { defaultCatalogName: "main" } }],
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

export const subjects: Subject[] = [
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
].map((subject) => ({ ...subject, env }));
