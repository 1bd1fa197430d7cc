import _ from "lodash";
import { DirectStack, emulated } from "../../direct/index.js";
import * as jobs from "../jobs/setting.js";
import { etl } from "./setting.js";

const service = emulated();
const pool = (args) => (declare) => declare("InstancePool", "warm", { nodeTypeId: "m5d.large", ...args });
const policy = (args) => (declare) => declare("ClusterPolicy", "team", { definition: {}, ...args });
const names = (count: number) => _.times(count, (index) => `n${index}`);
const customTags = _.keyBy(names(46));

test("a cluster may idle for 30 days", async () => {
  expect((await new DirectStack(service).up(etl({ autoterminationMinutes: 43_200 }))).warnings).toEqual([]);
  expect(service.cluster("etl").details.autotermination_minutes).toBe(43_200);
});

test.each([
  ["autoterminationMinutes", etl({ autoterminationMinutes: 43_201 })],
  ["customTags", etl({ customTags })],
  ["sshPublicKeys", etl({ sshPublicKeys: names(11) })],
  ["ebsVolumeCount", etl({ awsAttributes: { ebsVolumeCount: 11 } })],
  ["spotBidPricePercent", etl({ awsAttributes: { spotBidPricePercent: 10_001 } })],
  ["newCluster.customTags", jobs.etl({ tasks: [jobs.task("a", { newCluster: { ...jobs.SPEC, customTags } })] })],
  ["instancePoolName", pool({ instancePoolName: "n".repeat(101) })],
  ["idleInstanceAutoterminationMinutes", pool({ idleInstanceAutoterminationMinutes: 10_001 })],
  ["preloadedSparkVersions", pool({ preloadedSparkVersions: names(2) })],
  ["name", policy({ name: "n".repeat(101) })],
  ["description", policy({ description: "n".repeat(1001) })],
  ["libraries", policy({ libraries: names(501).map((jar) => ({ jar })) })],
])("%s past its documented limit gets a warning", async (field, program) => {
  const { warnings } = await new DirectStack(service).preview(program);
  expect(warnings).toEqual([expect.stringContaining(`${field}, which is above the documented limit`)]);
});

test("a policy's text may hold an unknown kind of rule, but not a misspelt one", async () => {
  const ofType = (type: string) => policy({ definition: JSON.stringify({ num_workers: { type } }) });
  const stack = new DirectStack(service);
  expect((await stack.preview(ofType("budget"))).warnings).toEqual([expect.stringContaining("does not know")]);
  expect((await stack.failing.preview(ofType("fixd"))).errors).toEqual([expect.stringContaining('must be "fixed"')]);
});
