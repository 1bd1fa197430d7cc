import _ from "lodash";
import { isWire, type Wire } from "../kernel/wire";
import type { Group } from "./group";
import type { Settings } from "./settings";

/** What a read shows for a field that was never set: a default, `null` or `{}`. */
const UNSET = {
  description: null,
  strategy: {
    risk: 0,
    onDemandCount: null,
    fallbackToOd: true,
    drainingTimeout: 120,
    lifetimePeriod: "days",
    revertToSpot: { performAt: "always" },
  },
  compute: {
    launchSpecification: {
      tenancy: "default",
      healthCheckGracePeriod: 300,
      autoHealing: true,
      blockDeviceMappings: null,
      loadBalancersConfig: { loadBalancers: null },
    },
  },
  scaling: { up: null, down: null },
  scheduling: {},
  thirdPartiesIntegration: {},
};

const POLICY_DEFAULTS = {
  statistic: "average",
  source: "cloudWatch",
  period: 300,
  evaluationPeriods: 1,
  cooldown: 300,
};

/** A group as the API shows it. */
export function viewOf(group: Group, { switches }: Settings): Wire {
  const fields = _.cloneDeep(group.fields);
  const { compute, scaling = {}, region = "" } = fields;
  const derived = compute.subnetIds?.map((id, index) => ({ name: region + "abc".charAt(index % 3), subnetIds: [id] }));
  const zones = derived ?? ((compute as Wire).availabilityZones as { subnetIds?: string[] }[]);
  _.set(
    compute,
    "availabilityZones",
    zones.map((zone) => ({ subnetId: zone.subnetIds?.[0], ...zone })),
  );
  for (const policy of [scaling.up, scaling.down, scaling.target].flat()) _.defaults(policy, POLICY_DEFAULTS);
  if (compute.launchSpecification.iamRole) _.defaults(compute.launchSpecification.iamRole, { name: null });

  const normalise = (value: unknown, key?: string): unknown => {
    if (Array.isArray(value)) {
      const entries = value.map((entry) => normalise(entry));
      return switches.spotListsShuffled ? entries.reverse() : entries;
    }
    if (key === "volumeType" && switches.spotVolumeTypeUpperCase) return String(value).toUpperCase();
    if (!isWire(value)) return value;
    return _.mapValues(value, key === "action" ? (each) => operandOf(each, switches.spotOperandsAsNumbers) : normalise);
  };

  return {
    id: group.id,
    ...(normalise(_.defaultsDeep(fields, UNSET)) as Wire),
    createdAt: new Date(group.createdAt).toISOString(),
    updatedAt: new Date(group.updatedAt).toISOString().replace("Z", "+0000"),
  };
}

function operandOf(value: unknown, asNumber: boolean): unknown {
  return asNumber && /^\d+$/.test(String(value)) ? Number(value) : String(value);
}
