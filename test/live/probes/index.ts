import _ from "lodash";
import { account } from "../../../src/emulator/account/service.js";
import { arm } from "../../../src/emulator/azure/service.js";
import { SWITCHES, type SwitchName } from "../../../src/emulator/index.js";
import { settings } from "../../../src/emulator/settings/service.js";
import { ipAccess } from "../../../src/emulator/ip-access/service.js";
import { networking } from "../../../src/emulator/networking/service.js";
import { spot } from "../../../src/emulator/spot/service.js";
import { catalogProbes } from "./catalog.js";
import { clusterSettingProbes } from "./cluster-settings.js";
import { clusterStateProbes } from "./cluster-states.js";
import { dashboardProbes } from "./dashboards.js";
import { fileProbes } from "./files.js";
import { grantProbes } from "./grants.js";
import { identityProbes } from "./identities.js";
import { jobProbes } from "./jobs.js";
import { pipelineProbes } from "./pipelines.js";
import { policyProbes } from "./policies.js";
import { poolProbes } from "./pools.js";
import type { Bench, Probes } from "./probe.js";
import { queryProbes } from "./queries.js";
import { roleProbes } from "./roles.js";
import { secretProbes } from "./secrets.js";
import { warehouseProbes } from "./warehouses.js";
import { volumeFileProbes } from "./volume-files.js";

const PROBES: Probes = {
  ...fileProbes,
  ...secretProbes,
  ...identityProbes,
  ...grantProbes,
  ...roleProbes,
  ...jobProbes,
  ...pipelineProbes,
  ...queryProbes,
  ...dashboardProbes,
  ...catalogProbes,
  ...volumeFileProbes,
  ...policyProbes,
  ...poolProbes,
  ...warehouseProbes,
  ...clusterStateProbes,
  ...clusterSettingProbes,
};

export const PROBED = Object.keys(PROBES) as SwitchName[];

const REASONS: Record<string, readonly string[]> = {
  "it would take a flood of calls": ["scimLimitsEnforced", "scimThrottleIs500", "jobCallsLimited"],
  "it would take thousands of libraries": ["tooManyStatusesIs500"],
  "it would take a capacity reservation": ["poolEditKeepsReservation"],
  "it has no effect any more": ["poolKeepsLastTag", "stoppedUninstallIsImmediate"],
  "it shows only inside sign-in": ["expiresInIsText", "tokensOnlyAtDiscoveredEndpoint"],
  "it takes a caller who is not an admin": ["servicePrincipalListNeedsAdmin"],
  "it would have the service sign in to a cloud as a made-up identity": ["credentialsValidated"],
  "it would take a location on real storage, which could then stay blocked for days": ["droppedVolumesBlockLocation"],
  "it would change a metastore or its assignment": ["metastoreAssignmentLags", "rootCredentialDeletable"],
  "it would change a setting of the whole workspace": Object.keys(settings.switches),
  "it would take writing IP lists, which could lock people out": Object.keys(ipAccess.switches),
  "it would run a pipeline": [
    "pipelineStartsLate",
    "editLeavesPipelineStopped",
    "editCancelsTriggeredRun",
    "pipelineDeleteAlwaysCascades",
  ],
  "only the holder of a token could tell, and a personal token never is a JWT": ["accessTokensOpaque"],
  "it would take an IAM role that was just made": ["newProfilesFailValidation"],
  "it takes an admin of the account": ["inheritedRolesShown", "federationDefaultsShown"],
  "it is not a workspace's": [account, arm, networking, spot].flatMap(({ switches }) => Object.keys(switches)),
};

/** The other switches, by the reason why they are not probed. */
export const UNPROBED = _.groupBy(
  _.difference(Object.keys(SWITCHES), PROBED),
  (name) => _.findKey(REASONS, (names) => names.includes(name)) ?? "it has no probe",
);

export interface Finding {
  readonly name: SwitchName;
  readonly verdict: "on" | "off" | "unknown";
  /** Why it is unknown. */
  readonly reason?: string;
}

export async function probe(bench: Bench, name: SwitchName): Promise<Finding> {
  try {
    return { name, verdict: (await PROBES[name]?.(bench)) ? "on" : "off" };
  } catch (error) {
    return { name, verdict: "unknown", reason: (error as Error).message };
  }
}
