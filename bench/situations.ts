import _ from "lodash";
import { clusters, LATENCY_MS, PARALLEL, unchangedDeploy, withTrial } from "./trial.js";

/** The calls of an unchanged deploy with refresh of one cluster, in a workspace that holds so many others. */
export function callsAmong(others: number): Promise<number> {
  return withTrial(clusters(1), async (trial) => {
    for (const index of _.range(others)) {
      const spec = { spark_version: "15.4.x-scala2.12", node_type_id: "i3.xlarge", num_workers: 1 };
      trial.emulator.addCluster({ ...spec, cluster_name: `other-${index}` }, { wait: false });
    }
    await trial.up();
    return (await unchangedDeploy(trial)).requests.length;
  });
}

/** The calls of the first deploy of some clusters, and of an unchanged one with refresh, beside the clusters of job runs. */
export function callsAmongJobClusters(count: number, others: number): Promise<Record<"create" | "unchanged", number>> {
  return withTrial(clusters(count), async (trial) => {
    trial.emulator.addJobClusters(others, { libraries: [{ pypi: { package: "polars==1.9.0" } }] });
    const create = (await trial.up()).requests.length;
    return { create, unchanged: (await unchangedDeploy(trial)).requests.length };
  });
}

/** The calls of an unchanged deploy with refresh of one catalog and its schemas. */
export function callsForSchemas(count: number): Promise<number> {
  return withTrial({ program: "schemas", config: { count }, metastore: true }, async (trial) => {
    await trial.setUp();
    return (await unchangedDeploy(trial)).requests.length;
  });
}

/** Long enough that every write is sent before the first cluster runs. */
const START_MS = 30_000;

/** With as many clusters starting as the engine lets through: how late each is noticed, and how often they are polled. */
export function noticing(): Promise<{ latestSeconds: number; pollsPerSecond: number }> {
  return withTrial({ ...clusters(PARALLEL), durations: { clusterStart: START_MS } }, async (trial) => {
    const { requests, lines } = await trial.up();
    const delays = requests
      .filter(({ path }) => path.endsWith("/clusters/create"))
      .map(({ body, time }) => {
        const name = String(_.get(body, "cluster_name"));
        const printed = lines.find(({ text }) => text.includes(` ${name} created`));
        if (!printed) throw new Error(`The CLI did not say that ${name} was created.`);
        return printed.time - (time + LATENCY_MS + START_MS);
      });
    const polls = _.takeRightWhile(requests, ({ write }) => !write).map(({ time }) => time);
    const span = Math.max(...polls) - Math.min(...polls);
    return { latestSeconds: Math.max(...delays) / 1000, pollsPerSecond: ((polls.length - 1) * 1000) / span };
  });
}
