import { omit } from "lodash";
import type { Assignment } from "../../../api/account/permission-assignments";
import { isLeaving } from "../../../api/account/provisioning";
import type { Cloud } from "../../../api/sign-in/clouds";
import { type JsonObject, member } from "../../../diff";
import { accountScope } from "../../../providers/account/scope";
import type { Live } from "../../../providers/handler";
import { highestOf } from "../../../resources/account/workspace-assignment";
import { DEFAULT_POLICY } from "../../../resources/networking/network-policy";
import { mapConcurrently } from "../concurrency";
import { BUILT_IN, type Candidate, exported, type ExportedType, type Search } from "../exported-type";
import { quoted } from "../expression";
import { mayBeOn } from "./clouds";
import { deployerIds } from "./people";
import { SYSTEM_USER } from "./securables";

const BOTH: Cloud["name"][] = ["aws", "gcp"];

export const networking = [
  onCloud("VpcEndpoint", BOTH),
  onCloud("PrivateAccessSettings", BOTH),
  onCloud("AwsNetwork", ["aws"], "vpc_id"),
  onCloud("GcpNetwork", ["gcp"], "gcp_network_info"),
  exported({ type: "NetworkConnectivityConfig" }),
  exported({
    type: "PrivateEndpointRule",
    async candidates(search) {
      const lists = await mapConcurrently(search.covered("NetworkConnectivityConfig"), async ({ id, name }) => {
        const rules = await search.list("PrivateEndpointRule", { networkConnectivityConfigId: id });
        return rules.map((rule) => ({ ...rule, name: `${name} ${targetOf(rule.raw as JsonObject)}` }));
      });
      return lists.flat();
    },
  }),
  exported({ type: "NetworkPolicy", reasonToLeave: ({ id }) => (id === DEFAULT_POLICY ? BUILT_IN : undefined) }),
];

/** A key has no name, and goes by what it is for. */
const keys = exported({
  type: "CustomerManagedKey",
  candidates: async (search) =>
    (mayBeOn(search, ...BOTH) ? await search.list("CustomerManagedKey") : []).map((key) => ({
      ...key,
      label: ((member(key.raw as JsonObject, "use_cases") ?? []) as string[]).join(" ").toLowerCase(),
    })),
});

export const workspaces = [
  onCloud("AwsCredentials", ["aws"]),
  onCloud("AwsStorage", ["aws"]),
  keys,
  { ...onCloud("AwsWorkspace", ["aws"], "aws_region"), objectionToLive: ifNotRunning, trim: withoutAssigned },
  { ...onCloud("GcpWorkspace", ["gcp"], "location"), objectionToLive: ifNotRunning, trim: withoutAssigned },
];

export const metastores = exported({
  type: "Metastore",
  objectionToLive: ({ raw }) =>
    member(raw as JsonObject, "owner") === SYSTEM_USER
      ? "is owned by Databricks, as one that it made is. To export it, give it an admin."
      : undefined,
  trim(chosen, { raw }) {
    const { owner, created_by } = raw as JsonObject;
    return omit(chosen, [
      "privilegeModelVersion",
      ...(owner === created_by ? ["owner"] : []),
      ...(chosen.deltaSharingScope === "INTERNAL_AND_EXTERNAL" ? [] : ["deltaSharingRecipientTokenLifetimeInSeconds"]),
    ]);
  },
});

export const assignments = [
  exported({ type: "MetastoreAssignment", isShare: true, candidates: everyWorkspace }),
  exported<unknown, Assignment>({
    type: "WorkspaceAssignment",
    isShare: true,
    candidates: async (search) =>
      (await mapConcurrently(await everyWorkspace(search), (workspace) => assignedTo(search, workspace))).flat(),
    read: (_step, { given, raw }) =>
      Promise.resolve(raw && { value: { ...given, permissions: [highestOf(raw.permissions)] }, raw }),
  }),
  exported({
    type: "WorkspaceNetwork",
    isShare: true,
    async candidates(search) {
      const declared = new Set(search.covered("AwsWorkspace", "GcpWorkspace").map(({ id }) => id));
      return (await everyWorkspace(search)).map((each) => ({
        ...each,
        summary: { isDeclared: declared.has(each.id) },
      }));
    },
    trim({ networkPolicyId: policy, networkConnectivityConfigId: config }, _live, { summary }) {
      const networkPolicyId = policy === DEFAULT_POLICY ? undefined : policy;
      // A workspace that the program declares has its config as an argument, and only one resource may.
      const networkConnectivityConfigId = member(summary as JsonObject, "isDeclared") ? undefined : config;
      return (networkPolicyId ?? networkConnectivityConfigId)
        ? { networkPolicyId, networkConnectivityConfigId }
        : undefined;
    },
  }),
];

/** Two types may share a list. `mark` is then the field that only the objects of this one have. */
function onCloud(type: string, clouds: readonly Cloud["name"][], mark?: string): ExportedType {
  return {
    type,
    async candidates(search) {
      const all = mayBeOn(search, ...clouds) ? await search.list(type) : [];
      return all.filter(({ raw }) => mark === undefined || member(raw as JsonObject, mark) !== undefined);
    },
  };
}

function ifNotRunning({ raw }: Live<unknown>): string | undefined {
  return member(raw as JsonObject, "workspace_status") === "RUNNING" ? undefined : "is not running.";
}

/** The plan is the account's, and Databricks makes up a deployment's name where none is given. */
function withoutAssigned({ pricingTier: _plan, ...chosen }: JsonObject): JsonObject {
  const isMadeUp =
    typeof chosen.deploymentName === "string" && /(^|-)dbc-[\da-f]{8}-[\da-f]{4}$/.test(chosen.deploymentName);
  return isMadeUp ? omit(chosen, "deploymentName") : chosen;
}

/** The last word of what a rule leads to. A rule has no name of its own. */
function targetOf({ group_id, endpoint_service }: JsonObject): string {
  return ((group_id ?? endpoint_service ?? "endpoint") as string).replace(/.*\./s, "");
}

/** Those on Azure too, which no type of the account declares. Each is given as its `workspaceId`. */
function everyWorkspace(search: Search): Promise<Candidate[]> {
  const { runtime, place } = search;
  return runtime.shared(["exported workspaces"], async () => {
    const list = await search.ifAllowed("every assignment", () =>
      accountScope.connect(place, runtime).workspaces.cache.all(),
    );
    return (list ?? [])
      .filter((workspace) => !isLeaving(workspace))
      .map(({ workspace_id: id, workspace_name: name = id }) => ({ id, name, given: { workspaceId: id } }))
      .filter(({ name }) => search.admits("AwsWorkspace", name) && search.admits("GcpWorkspace", name));
  });
}

async function assignedTo(search: Search, { id, name }: Candidate): Promise<Candidate<Assignment>[]> {
  const api = accountScope.connect(search.place, search.runtime).permissionAssignments(id);
  const roster = await search.ifAllowed(`the people of the workspace ${quoted(name)}`, () =>
    api.roster({ phase: "read" }),
  );
  const deployers = await deployerIds(search);
  return [...(roster?.values() ?? [])].flatMap((raw) => {
    if (!raw.principal || deployers.includes(raw.principal.principal_id)) return [];
    const { principal_id: principalId, user_name, group_name, service_principal_name } = raw.principal;
    const who = user_name ?? group_name ?? service_principal_name ?? principalId;
    const label = `${name} ${who.replace(/@.*/s, "")}`;
    return [
      { id: `${id}/${principalId}`, name: `${name} ${who}`, label, raw, given: { workspaceId: id, principalId } },
    ];
  });
}
