import { formatPath, UNKNOWN } from "../../../src/diff/index.js";
import { policyConflicts } from "../../../src/resources/compute/policy-conflicts.js";

const script = (destination: string) => ({ volumes: { destination } });

test.each([
  [{ node_type_id: { type: "fixed", value: "m5" } }, { nodeTypeId: "r5" }, ['nodeTypeId must be "m5"']],
  [{ node_type_id: { type: "fixed", value: "m5" } }, {}, []],
  [{ "spark_conf.a.b": { type: "fixed", value: true } }, { sparkConf: { "a.b": "true" } }, []],
  [{ autoscale: { type: "forbidden" } }, { autoscale: { maxWorkers: 2 } }, ["autoscale must be left out"]],
  [{ node_type_id: { type: "allowlist", values: ["a", "b"] } }, { nodeTypeId: "c" }, ['nodeTypeId must be "a" or "b"']],
  [{ node_type_id: { type: "blacklist", values: ["a"] } }, { nodeTypeId: "a" }, ['nodeTypeId must not be "a"']],
  [
    { spark_version: { type: "regex", pattern: "16\\..*" } },
    { sparkVersion: "x16.4" },
    ["sparkVersion must match 16\\..*"],
  ],
  [{ spark_version: { type: "regex", pattern: "\\Q16\\E.*" } }, { sparkVersion: "16.4" }, []],
  [{ spark_version: { type: "fixed", value: "auto:latest" } }, { sparkVersion: "16.4" }, []],
  [
    { data_security_mode: { type: "fixed", value: "SINGLE_USER" } },
    { dataSecurityMode: "DATA_SECURITY_MODE_DEDICATED" },
    [],
  ],
  [{ num_workers: { type: "range", minValue: 1 } }, { numWorkers: 0 }, ["numWorkers must be at least 1"]],
  [{ "custom_tags.team": { type: "unlimited" } }, {}, ["customTags.team must be set"]],
  [{ "custom_tags.team": { type: "unlimited" } }, { customTags: UNKNOWN }, []],
  [{ "custom_tags.team": { type: "unlimited", defaultValue: "a" } }, { applyPolicyDefaultValues: true }, []],
  [{ "custom_tags.*": { type: "forbidden" } }, { customTags: { a: "1" } }, ["customTags.a must be left out"]],
  [{ cluster_type: { type: "allowlist", values: ["job"] }, dbus_per_hour: { type: "range", maxValue: 1 } }, {}, []],
  [
    {
      "init_scripts.0.volumes.destination": { type: "fixed", value: "/a" },
      "init_scripts.*.volumes.destination": { type: "forbidden" },
    },
    { initScripts: [script("/a"), script("/b")] },
    ["initScripts[1].volumes.destination must be left out"],
  ],
  [
    { "cluster_log_conf.path": { type: "fixed", value: "/a" } },
    { clusterLogConf: script("/b") },
    ['clusterLogConf.volumes.destination must be "/a"'],
  ],
])("under %j, %j has the faults %j", (rules, spec, faults) => {
  const conflicts = policyConflicts(spec, { definition: JSON.stringify(rules) });
  expect(conflicts.map(({ path, demand }) => `${formatPath(path)} ${demand}`)).toEqual(faults);
});
