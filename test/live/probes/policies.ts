import { policiesOf } from "../../../src/api/compute/policies.js";
import { type Bench, either, isRefused, type Probes, refused } from "./probe.js";

export function addPolicy(bench: Bench, rules: object = {}, fields: object = {}): Promise<string> {
  const policy = { name: bench.newName(), definition: JSON.stringify(rules), ...fields };
  return policiesOf(bench.workspace.http).create(policy);
}

export const policyProbes: Probes = {
  async missingIs404(bench) {
    const policy_id = await addPolicy(bench);
    await policiesOf(bench.workspace.http).remove(policy_id);
    const { status } = await refused(bench.workspace.get("2.0/policies/clusters/get", { policy_id }));
    return either(status, { on: 404, off: 400 });
  },
  async zeroClusterLimitRefused(bench) {
    await addPolicy(bench, {}, { max_clusters_per_user: 1 });
    return isRefused(addPolicy(bench, {}, { max_clusters_per_user: 0 }));
  },
};
