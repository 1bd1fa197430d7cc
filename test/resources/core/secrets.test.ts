import * as pulumi from "@pulumi/pulumi";
import { clusterDefinition } from "../../../src/resources/compute/cluster.js";
import { instancePoolDefinition } from "../../../src/resources/compute/instance-pool.js";
import { secretPathsIn, withSecretsMarked } from "../../../src/resources/core/secrets.js";
import { jobDefinition } from "../../../src/resources/jobs/job.js";

const image = { url: "etl:1", basic_auth: { username: "ci", password: "hunter2" } };
const PASSWORD = "docker_image.basic_auth.password";
const DEFINITIONS = { cluster: clusterDefinition, pool: instancePoolDefinition, job: jobDefinition };

test.each([
  ["cluster", { extra: { docker_image: image } }, [`extra.${PASSWORD}`]],
  ["cluster", { extra: { dockerImage: image } }, ["extra.dockerImage.basic_auth.password"]],
  ["cluster", { extra: Promise.resolve({ docker_image: image }) }, [`extra.${PASSWORD}`]],
  ["cluster", { extra: pulumi.output({ docker_image: image }) }, [`extra.${PASSWORD}`]],
  ["cluster", { extra: pulumi.output({ docker_image: { url: "etl:1" } }) }, []],
  ["cluster", { extra: { spark_conf: { password: "plain" } }, sparkConf: { extra: "plain" } }, []],
  ["pool", { extra: { preloaded_docker_images: [image] } }, ["extra.preloaded_docker_images.0.basic_auth.password"]],
  ["job", { tasks: [{ newCluster: { extra: { docker_image: image } } }] }, [`tasks.0.newCluster.extra.${PASSWORD}`]],
  ["job", { tasks: [{ extra: { new_cluster: { docker_image: image } } }] }, [`tasks.0.extra.new_cluster.${PASSWORD}`]],
  [
    "job",
    { extra: { job_clusters: [{ new_cluster: { docker_image: image } }] } },
    [`extra.job_clusters.0.new_cluster.${PASSWORD}`],
  ],
] as const)("case %#: a %s marks what is secret in extra, and nothing else", async (type, inputs, expected) => {
  const paths = await secretPathsIn(withSecretsMarked(DEFINITIONS[type], inputs));
  expect(paths.map((path) => path.join("."))).toEqual(expected);
});
