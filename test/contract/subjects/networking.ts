import _ from "lodash";
import type { Emulator } from "../../../src/emulator/index.js";
import {
  allowing,
  configIn,
  LAKE,
  REGION,
  restricted,
  S3,
  SERVERLESS,
  SERVICE,
} from "../../providers/networking/setting.js";
import type { Subject } from "../subject.js";

const guarded = { allowReplace: true };
const NO_ZEROS = "No argument may be 0, false or empty";

const config: Subject = {
  type: "NetworkConnectivityConfig",
  args: { region: REGION },
  objects: (service) => _.map(service.networking.configs.list(), "fields"),
  changes: [
    { args: { name: "renamed" }, writes: [/^PATCH /], live: { name: "renamed" } },
    { args: { region: "us-east-1", ...guarded }, effect: "replace", live: { region: "us-east-1" } },
  ],
  fields: { extra: "Its one other field, the billing workspace, needs a workspace that is bound to the config" },
  lacks: {
    foreign: "What others add to a config are rules, which are objects of their own",
    removable: "It has only a name and a region",
    zeros: NO_ZEROS,
  },
};

const rulesIn = (service: Emulator) => service.networking.configs.list().flatMap(({ rules }) => rules.list());
const byEntry = (names) => _.zipObject(names ?? [], _.map(names, _.stubTrue));

const rule: Omit<Subject, "args" | "changes"> = {
  type: "PrivateEndpointRule",
  async needs(_declare, service) {
    service.networking.approveTarget(S3.endpointService);
    return { networkConnectivityConfigId: configIn(service) };
  },
  objects: (service) =>
    rulesIn(service).map(({ fields }) => ({
      ...fields,
      domains: byEntry(fields.domain_names),
      buckets: byEntry(fields.resource_names),
    })),
};

const toService: Subject = {
  ...rule,
  args: SERVICE,
  changes: [
    {
      args: { domainNames: ["sql.example.com"] },
      writes: [/^PATCH /],
      live: { domains: { "sql.example.com": true } },
    },
    {
      args: { endpointService: `${SERVICE.endpointService}b`, ...guarded },
      effect: "replace",
      live: { endpoint_service: `${SERVICE.endpointService}b` },
    },
  ],
  fields: {
    networkConnectivityConfigId: {
      from: guarded,
      to: (_declare, service) => configIn(service, REGION, "other"),
      effect: "replace",
    },
    resourceId: {
      from: guarded,
      to: LAKE.resourceId,
      with: { endpointService: undefined },
      effect: "replace",
    },
    groupId: {
      from: { ...LAKE, ...guarded, endpointService: undefined, domainNames: undefined },
      to: "blob",
      effect: "replace",
    },
    gcpEndpoint: {
      from: guarded,
      to: { serviceAttachment: "projects/acme/regions/europe-west1/serviceAttachments/db" },
      with: { endpointService: undefined },
      effect: "replace",
    },
    extra: { from: { domainNames: undefined }, to: { domain_names: ["sql.example.com"] } },
  },
  foreign: {
    add: (service) =>
      rulesIn(service).forEach((each) =>
        each.edit({ domain_names: [...((each.fields.domain_names ?? []) as string[]), "bi.example.com"] }),
      ),
    live: { domains: { "bi.example.com": true } },
  },
  removable: {
    args: { domainNames: [...SERVICE.domainNames, "old.example.com"] },
    live: { domains: { "old.example.com": true } },
  },
};

const toBuckets: Subject = {
  ...rule,
  variant: "for S3",
  isRepetition: true,
  args: S3,
  changes: [
    { args: { enabled: true }, writes: [/^PATCH /], live: { enabled: true } },
    {
      args: { resourceNames: [...S3.resourceNames, "acme-logs"] },
      writes: [/^PATCH /],
      live: { buckets: { "acme-logs": true } },
    },
  ],
  lacks: {
    zeros: "Its one zero is `enabled: false`, which a create does not take. The provider's tests send it in an update",
  },
};

const destinationsIn = (fields) =>
  byEntry(_.map(fields.egress?.network_access.allowed_internet_destinations, "destination"));
const policiesIn = (service: Emulator) => _.reject(service.networking.policies.list(), { id: "default-policy" });
const INGRESS = { public_access: { restriction_mode: "RESTRICTED_ACCESS" } };

const policy: Subject = {
  type: "NetworkPolicy",
  args: { egress: allowing("a.example.com") },
  objects: (service) => policiesIn(service).map(({ fields }) => ({ ...fields, allowed: destinationsIn(fields) })),
  changes: [
    { args: { egress: allowing("b.example.com") }, writes: [/^PUT /], live: { allowed: { "b.example.com": true } } },
    { args: { networkPolicyId: "renamed" }, effect: "replace", live: { network_policy_id: "renamed" } },
  ],
  fields: { extra: { to: { ingress_dry_run: INGRESS } } },
  foreign: {
    add: (service) => policiesIn(service).forEach((each) => each.edit({ ingress: INGRESS })),
    live: { ingress: INGRESS },
  },
  removable: {
    args: {
      egress: restricted({
        allowedInternetDestinations: [{ destination: "a.example.com" }, { destination: "Old.example.com" }],
        blockedInternetDestinations: [{ destination: "bad.example.com", internetDestinationType: "DNS_NAME" }],
        allowedStorageDestinations: [
          { storageDestinationType: "AWS_S3", bucketName: "acme-lake", region: REGION },
          { storageDestinationType: "AZURE_STORAGE", azureStorageAccount: "lake", azureStorageService: "dfs" },
        ],
        allowedDatabricksDestinations: [{ workspaceIds: [12, "9007199254740993"] }],
        policyEnforcement: { enforcementMode: "DRY_RUN", dryRunModeProductFilter: ["DBSQL", "ML_SERVING"] },
      }),
    },
    live: { egress: { network_access: { policy_enforcement: { enforcement_mode: "DRY_RUN" } } } },
  },
  lacks: { zeros: NO_ZEROS },
};

/** A config stays bound for good, so it is the policy that shows whether the resource is there. */
const bindingsIn = (service: Emulator) =>
  service.provisioning
    .workspaces()
    .map(({ id, details }) => ({
      workspace: details.workspace_name,
      network_policy_id: service.networking.policyOf(id),
      network_connectivity_config_id: details.network_connectivity_config_id,
    }))
    .filter(({ network_policy_id }) => network_policy_id !== "default-policy");

const binding: Subject = {
  type: "WorkspaceNetwork",
  async needs(_declare, service) {
    const { policies } = service.networking;
    if (policies.list().length === 1) for (const id of ["strict", "loose"]) policies.add({ network_policy_id: id });
    configIn(service, REGION, "other");
    return { workspaceId: service.workspaceId, networkConnectivityConfigId: configIn(service) };
  },
  args: { networkPolicyId: "strict" },
  objects: bindingsIn,
  changes: [
    { args: { networkPolicyId: "loose" }, writes: [/^PUT .*\/network$/], live: { network_policy_id: "loose" } },
    {
      args: { networkConnectivityConfigId: "other" },
      writes: [/^PATCH /],
      live: { network_connectivity_config_id: "other" },
    },
  ],
  fields: {
    workspaceId: {
      to: async (declare, service) => {
        await declare("AwsWorkspace", "other", SERVERLESS);
        return _.find(service.provisioning.workspaces(), { name: "other" })?.id;
      },
      effect: "replace",
      live: { workspace: "other" },
    },
  },
  lacks: {
    foreign: "A workspace has one config and one policy",
    removable: "A config cannot be unbound, and the policy is what shows that the resource is there",
    zeros: NO_ZEROS,
  },
  isTakenOver: true,
};

export const subjects: Subject[] = [config, toService, toBuckets, policy, binding].map((subject) => ({
  ...subject,
  env: (service) => service.accountEnv,
}));
