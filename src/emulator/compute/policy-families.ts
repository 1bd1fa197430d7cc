import { refusal } from "../kernel/reply";

export interface PolicyFamily {
  policy_family_id: string;
  name: string;
  description: string;
  definition: string;
}

const family = (id: string, name: string, description: string, rules: object): PolicyFamily => ({
  policy_family_id: id,
  name,
  description,
  definition: JSON.stringify({ spark_version: { type: "unlimited", defaultValue: "auto:latest-lts" }, ...rules }),
});

const fixed = (value: string | number): object => ({ type: "fixed", value, hidden: true });
const idleMinutes = { type: "unlimited", defaultValue: 4320, isOptional: true };

/** Each also exists in every workspace as a built-in policy of the same name. */
export const POLICY_FAMILIES: readonly PolicyFamily[] = [
  family("personal-vm", "Personal Compute", "A single machine for one person.", {
    cluster_type: fixed("all-purpose"),
    num_workers: fixed(0),
    data_security_mode: fixed("SINGLE_USER"),
    autotermination_minutes: idleMinutes,
    "spark_conf.spark.databricks.cluster.profile": fixed("singleNode"),
    "spark_conf.spark.master": fixed("local[*, 4]"),
    "custom_tags.ResourceClass": fixed("SingleNode"),
  }),
  family("power-user", "Power User Compute", "A cluster of up to ten workers for one person.", {
    cluster_type: fixed("all-purpose"),
    autotermination_minutes: idleMinutes,
    "autoscale.max_workers": { type: "range", maxValue: 10, isOptional: true },
  }),
  family("shared-compute", "Shared Compute", "A cluster that a team shares.", {
    cluster_type: fixed("all-purpose"),
    data_security_mode: fixed("USER_ISOLATION"),
    autotermination_minutes: idleMinutes,
  }),
  family("job-cluster", "Job Compute", "A cluster for jobs only.", { cluster_type: fixed("job") }),
];

export function policyFamily(id: string | undefined): PolicyFamily {
  const found = POLICY_FAMILIES.find((each) => each.policy_family_id === id);
  if (!found) throw refusal(404, "RESOURCE_DOES_NOT_EXIST", `Policy family ${String(id)} does not exist.`);
  return found;
}
