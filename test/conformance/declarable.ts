// A contract subject declares a few of a resource's arguments. This makes requests that hold all of them, with every word
// that each takes, from the resource's definition. By default an argument goes to each route to which the subject writes
// and whose model has a field of that name, so most types need no line here.
import _ from "lodash";
import { z } from "zod";
import { bodyOf } from "../../src/providers/azure/workspace-body.js";
import { resourceTypeOf } from "../../src/providers/registry.js";
import { ACCOUNT_TYPES, type SettingTypes, WORKSPACE_TYPES } from "../../src/providers/settings/setting-types.js";
import { ENTITLEMENT_FIELDS, ENTITLEMENTS } from "../../src/resources/access/entitlement-fields.js";
import { branchesOf, fieldsOf, toWire, unwrapped, wordsOf } from "../../src/resources/core/index.js";
import { clusterRollBody, groupRollBody } from "../../src/resources/spot/roll.js";
import { LAUNCH, SCRIPTS } from "../../src/resources/spot/scripts.js";
import { type Fields, type Models, OR, type Sent } from "./models.js";

type Schema = z.core.$ZodType;

/** A value with every field that a schema has, at every depth. It is not valid, as fields exclude each other. */
function everything(given: Schema, above: readonly Schema[] = []): unknown {
  const schema = unwrapped(given) as Schema;
  if (above.includes(schema)) return undefined;
  const inside = (part: Schema) => everything(part, [...above, schema]);
  const branches = branchesOf(schema);
  // A block that also takes any other key still has its typed ones.
  const fields = fieldsOf(schema) ?? fieldsOf(branches.find((branch) => branch instanceof z.ZodObject));
  if (fields) return _.mapValues(_.omit(fields, "extra"), inside);
  const list = branches.find((branch) => branch instanceof z.ZodArray);
  if (list) return [inside(list.element)];
  // A map's keys are the user's.
  if (branches.some((branch) => branch instanceof z.ZodRecord)) return {};
  const literals = branches.flatMap((branch) => (branch instanceof z.ZodLiteral ? [...branch.values] : []));
  return [...(wordsOf(schema) ?? []), ...literals].join(OR) || "value";
}

const post = (path: string, body: object): Sent => ({ method: "POST", path, body });
const put = (path: string, body: object): Sent => ({ method: "PUT", path, body });

const AZURE_WORKSPACE = "/subscriptions/s/resourceGroups/g/providers/Microsoft.Databricks/workspaces/w";

const renamed = (names: Record<string, string>) => (wire: object) =>
  _.mapKeys(wire, (_value, key) => names[key] ?? key);

const entitled = (wire: object) => ({
  ..._.omit(wire, ENTITLEMENT_FIELDS),
  entitlements: Object.values(ENTITLEMENTS).map((value) => ({ value })),
});

const forced = renamed({ force_update: "force" });

/** Arguments that reach the wire under other names or in another shape. Each line gives them as they are sent. */
const RESHAPED: Record<string, (wire) => object> = {
  AwsCredentials: ({ role_arn, ...wire }) => ({ ...wire, aws_credentials: { sts_role: { role_arn } } }),
  // The two defaults for datasets go in the query, and the content is sent as text.
  Dashboard: (wire) => ({ ..._.omit(wire, "dataset_catalog", "dataset_schema"), serialized_dashboard: "value" }),
  ExternalLocation: forced,
  // The other arguments name the object, in the path.
  Grants: ({ grants }) => ({
    changes: grants.map(({ privileges, ...grant }) => ({ ...grant, add: privileges, remove: privileges })),
  }),
  Group: entitled,
  // Each list is a request of its own, and the switch is a setting.
  IpAccess: ({ lists: [list], enabled }) => ({ ...list, enabled }),
  // The root credential has routes of its own.
  Metastore: ({ root_credential, ...wire }) => ({ ...wire, ...root_credential }),
  // The other arguments name the object, in the path.
  Permissions: ({ access_controls }) => ({ access_control_list: access_controls }),
  // The other arguments make up the name.
  RuleSet: ({ name, grant_rules }) => ({ name, grant_rules }),
  SecretScope: renamed({
    name: "scope",
    backend_type: "scope_backend_type",
    keyvault_metadata: "backend_azure_keyvault",
  }),
  ServiceCredential: forced,
  ServicePrincipal: entitled,
  SqlWarehouse: (wire) => ({ ...wire, tags: { custom_tags: [{ key: "key", value: "value" }] } }),
  StorageCredential: forced,
  User: entitled,
  // The arguments make the path, and the body is the file's bytes.
  VolumeFile: () => ({}),
};

/** Requests that hold a resource's arguments whole, or that no subject sends. They take the place of the default. */
const REQUESTS: Record<string, (wire, args) => Sent[]> = {
  Cluster: ({ libraries, ...wire }) => [
    ...["create", "edit"].map((call) => post(`/api/2.1/clusters/${call}`, _.omit(wire, "is_pinned", "restart_on"))),
    post("/api/2.1/clusters/resize", _.pick(wire, "autoscale", "num_workers")),
    post("/api/2.0/libraries/install", { libraries }),
    post("/api/2.0/libraries/uninstall", { libraries }),
  ],
  ClusterPolicy: (wire) => ["create", "edit"].map((call) => post(`/api/2.0/policies/clusters/${call}`, wire)),
  InstancePool: (wire) => [
    post("/api/2.0/instance-pools/create", wire),
    post("/api/2.0/instance-pools/edit", { ...inPlaceOf("InstancePool"), ..._.pick(wire, "azure_attributes") }),
  ],
  Job: (wire) => [post("/api/2.2/jobs/create", wire), post("/api/2.2/jobs/reset", { new_settings: wire })],
  AccountSettings: (_wire, args) => settingRequests("/api/2.0/accounts/a", ACCOUNT_TYPES, args),
  WorkspaceSettings: (_wire, args) => settingRequests("/api/2.0", WORKSPACE_TYPES, args),
  // The keys of `customConfig` are the body, which has no model.
  WorkspaceConf: () => [],
  Pipeline: (wire) => [post("/api/2.0/pipelines", wire), put("/api/2.0/pipelines/id", wire)],
  WorkspaceNetwork: ({ network_connectivity_config_id, ...wire }) => [
    { method: "PATCH", path: "/api/2.0/accounts/a/workspaces/1", body: { network_connectivity_config_id } },
    put("/api/2.0/accounts/a/workspaces/1/network", wire),
  ],
  AzureWorkspace: (_wire, args) =>
    // A body with a custom network leaves out the settings of the managed one.
    [args, _.omit(args, "parameters.customVirtualNetworkId")].map((each) =>
      put(AZURE_WORKSPACE, bodyOf(withoutOptions("AzureWorkspace", each))),
    ),
  Elastigroup: (_wire, { roll, ...args }) => {
    // Each script's Base64 form is sent in its plain field, and the schedule as tasks.
    const group = _.omit(
      withoutOptions("Elastigroup", args),
      ["accountId", "capacitySchedule"],
      SCRIPTS.map((script) => `${LAUNCH}.${script}Base64`),
    );
    return [
      post("/aws/ec2/group", { group }),
      put("/aws/ec2/group/g", { group }),
      put("/aws/ec2/group/g/roll", groupRollBody(roll)),
      post("/aws/ec2/group/{id}/clusterRoll", clusterRollBody(roll)),
    ];
  },
};

/** Each argument is a typed setting with a route of its own. */
function settingRequests(base: string, types: SettingTypes, args: object): Sent[] {
  const snake = (value) =>
    _.isPlainObject(value)
      ? _.mapValues(
          _.mapKeys(value, (_part, key) => _.snakeCase(key)),
          snake,
        )
      : value;
  return Object.entries(types).map(([field, { type, at }]) => ({
    method: "PATCH",
    path: `${base}/settings/types/${type}/names/default`,
    body: {
      allow_missing: true,
      field_mask: "",
      setting: _.set({ etag: "", setting_name: "" }, at, snake(args[field])),
    },
  }));
}

/** Every object that can be isolated sends its `workspaceBindings` to one route. */
function bindingRequest(bindings: object[]): Sent {
  const entries = bindings.map((binding) => ({
    ..._.omit(binding, "read_only"),
    binding_type: ["BINDING_TYPE_READ_WRITE", ...("read_only" in binding ? ["BINDING_TYPE_READ_ONLY"] : [])].join(OR),
  }));
  return {
    method: "PATCH",
    path: "/api/2.1/unity-catalog/bindings/type/name",
    body: { add: entries, remove: entries },
  };
}

export interface Declarable {
  readonly requests: Sent[];
  /** The arguments that no route has a field for, as `Type.argument`. */
  readonly unplaced: string[];
}

/** Requests that hold all that a program can declare on a resource. `recorded` is what its subjects sent. */
export function declarable(type: string, recorded: readonly Sent[], models: Models): Declarable {
  const { schema } = resourceTypeOf(type).definition;
  const args = everything(schema) as object;
  const wire = wireOf(type, withoutOptions(type, args));
  if (REQUESTS[type]) return { requests: REQUESTS[type](wire, args), unplaced: [] };

  const reshape = RESHAPED[type] ?? _.identity;
  // An option may be sent too, as `skipValidation` is, but need not be.
  const placements = recorded.map((request) => place(reshape(wireOf(type, args)), request, models));
  const { workspace_bindings: bindings, ...others } = reshape(wire);
  const requests = [..._.map(placements, "request"), ...(bindings ? [bindingRequest(bindings)] : [])];
  const unplaced = _.difference(Object.keys(others), _.flatMap(placements, "placed"));
  return { requests, unplaced: unplaced.map((key) => `${type}.${_.camelCase(key)}`) };
}

/** A request to the same route, with the arguments that fit its body, or a block that it wraps them in. */
function place(wire: object, { method, path, body }: Sent, models: Models): { request: Sent; placed: string[] } {
  const route = models.routeOf({ method, path });
  const fields = route?.body ?? {};
  const inPath = Object.keys(wire).filter((key) => route?.path.includes(`{${key}}`));
  const direct = fitting(wire, fields);
  const wrappers = Object.keys(body ?? {}).filter((key) => !(key in wire) && models.fieldsOf(fields[key]));
  const wrapped = wrappers.map((key) => [key, fitting(wire, models.fieldsOf(fields[key]))] as const);
  return {
    request: { method, path, body: body && { ...direct, ...Object.fromEntries(wrapped) } },
    placed: [...inPath, ...[direct, ...wrapped.map(([, block]) => block)].flatMap(Object.keys)],
  };
}

const fitting = (wire: object, fields: Fields = {}): object => _.pick(wire, Object.keys(fields));

function wireOf(type: string, args): object {
  const { schema, spelling } = resourceTypeOf(type).definition;
  return spelling === "camelCase" ? args : toWire(schema, args);
}

function withoutOptions(type: string, args: object): object {
  const { rules } = resourceTypeOf(type).definition;
  return _.omitBy(args, (_value, field) => rules[field]?.isOption);
}

function inPlaceOf(type: string): object {
  const { schema, rules } = resourceTypeOf(type).definition;
  const args = everything(schema) as object;
  return wireOf(
    type,
    _.pickBy(args, (_value, field) => rules[field]?.effect === "inPlace"),
  );
}
