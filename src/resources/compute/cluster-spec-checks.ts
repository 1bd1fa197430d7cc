import { without } from "lodash";
import { atMostOneOf, type Check, eachKnown, exactlyOneOf, reportUnder } from "../core";
import type { ClusterSpec } from "./cluster-spec";
import { clusterLogConf, initScript } from "./locations";

const OR_POLICY = "or give a policyId that supplies it";

const needsSize: Check<ClusterSpec> = (spec, report) => {
  if (spec.policyId !== undefined || spec.isSingleNode === true) return;
  if ((spec.numWorkers ?? spec.autoscale) === undefined)
    report([], `has no size. Set numWorkers or autoscale, ${OR_POLICY}.`);
};

const needsRuntime: Check<ClusterSpec> = (spec, report) => {
  if ((spec.policyId ?? spec.sparkVersion) === undefined) report("sparkVersion", `is required. Add it, ${OR_POLICY}.`);
};

const needsMachine: Check<ClusterSpec> = (spec, report) => {
  if ((spec.policyId ?? spec.nodeTypeId ?? spec.instancePoolId) === undefined) {
    report([], `has no kind of machine. Set nodeTypeId or instancePoolId, ${OR_POLICY}.`);
  }
};

export const clusterSpecChecks: readonly Check<ClusterSpec>[] = [
  (spec, report) => atMostOneOf(spec, ["numWorkers", "autoscale"], report),
  needsSize,
  (spec, report) => {
    if (spec.policyId !== undefined || spec.autoscale === undefined) return;
    for (const bound of ["minWorkers", "maxWorkers"] as const) {
      if (spec.autoscale[bound] === undefined) report(`autoscale.${bound}`, `is required. Add it, ${OR_POLICY}.`);
    }
  },
  ({ autoscale: { minWorkers = 0, maxWorkers = Infinity } = {} }, report) => {
    if (minWorkers > maxWorkers) report("autoscale.minWorkers", "is above maxWorkers. Lower it, or raise maxWorkers.");
  },
  (spec, report) => {
    if (spec.isSingleNode === true && (spec.autoscale ?? spec.numWorkers)) {
      report(
        spec.autoscale ? "autoscale" : "numWorkers",
        "asks for workers, and isSingleNode for none. Remove one of them.",
      );
    }
  },
  needsRuntime,
  needsMachine,
  (spec, report) => atMostOneOf(spec, ["instancePoolId", "nodeTypeId"], report),
  (spec, report) => atMostOneOf(spec, ["instancePoolId", "driverNodeTypeId"], report),
  (spec, report) => {
    if ((spec.instancePoolId ?? spec.policyId) === undefined && spec.driverInstancePoolId !== undefined) {
      report("driverInstancePoolId", "needs the workers to come from a pool too. Set instancePoolId.");
    }
  },
  (spec, report) => {
    if (spec.runtimeEngine !== undefined && spec.sparkVersion?.includes("-photon-")) {
      report("runtimeEngine", "cannot go with a Photon sparkVersion. Take -photon out of the version.");
    }
  },
  (spec, report) => atMostOneOf(spec, ["awsAttributes", "azureAttributes", "gcpAttributes"], report),
  (spec, report) => {
    if (spec.clusterLogConf)
      exactlyOneOf(spec.clusterLogConf, clusterLogConf.keyof().options, reportUnder(report, "clusterLogConf"));
  },
  (spec, report) => {
    eachKnown(spec.initScripts, (script, index) =>
      exactlyOneOf(script, initScript.keyof().options, reportUnder(report, "initScripts", index)),
    );
  },
];

/** For a specification whose size, runtime and machines the service chooses if it is silent, as a pipeline's. */
export const partialSpecChecks: readonly Check<ClusterSpec>[] = without(
  clusterSpecChecks,
  needsSize,
  needsRuntime,
  needsMachine,
);

/** Arguments of `@pulumi/databricks` that a cluster specification does not take. */
export const CLUSTER_SPEC_INSTEAD_OF: Readonly<Record<string, string>> = {
  idempotencyToken:
    "Remove it: a create is never sent twice. To take over a cluster that exists, use ifExists or import.",
  cloneFrom: "It only copies another cluster's libraries, once. Declare them in libraries.",
  clusterMountInfos: "The API no longer documents it. If you still need it, pass cluster_mount_infos in extra.",
  clearCloudAttributesOnRemove: "Remove it: attributes that are no longer declared are always cleared.",
};
