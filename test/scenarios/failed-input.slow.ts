import { getClusterPolicyOutput, Library } from "../../src/index.js";
import { emulated } from "../direct/index.js";
import { newStack } from "../engine/index.js";
import { cluster, pypi } from "./compute/setting.js";

const service = emulated({ clock: "real" });

test("a lookup that fails in an inline program stops the deploy, and what waited for it stays", async () => {
  service.addPolicy({ name: "team", definition: {} });
  const program = (name: string) => () => {
    const policyId = getClusterPolicyOutput({ name }).id;
    cluster("alone", { policyId });
    new Library("polars", { cluster: cluster("host", { customTags: { policy: policyId } }), ...pypi("polars") });
  };
  const stack = await newStack(service);
  await stack.up(program("team"));

  const { output, writes } = await stack.failing.up(program("taem"));

  expect(output).toContain("getClusterPolicy: There is no");
  expect(writes).toEqual([]);
  expect(stack.resources()).toHaveLength(3);
});
