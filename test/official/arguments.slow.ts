import _ from "lodash";
import { DirectStack, emulated } from "../direct/index.js";
import { compareArguments, type Difference } from "./argument-types.js";
import { asListed, COMPARED, DIFFERENCES, ONLY_THEIRS } from "./differences.js";

const service = emulated();

let found: Record<string, Difference>;
beforeAll(() => {
  found = compareArguments(_.mapValues(COMPARED, ({ official }, type) => official ?? type));
}, 300_000);

test("arguments written for @pulumi/databricks compile here, at every depth, but for those that are listed", () => {
  const breaking = _.omitBy(found, (difference) => difference === "only ours");

  expect(_.mapKeys(breaking, (_difference, path) => asListed(path))).toEqual(DIFFERENCES);
  expect(found).toMatchObject({ "Cluster.restartPolicy": "only ours" });
});

test.each(Object.entries(ONLY_THEIRS))("%s is refused with what to write instead", async (listed, instead) => {
  const places = Object.keys(found).filter((path) => asListed(path) === listed);
  expect(places).not.toEqual([]);

  for (const place of places) {
    const [type, ...steps] = place.replaceAll("[]", "[0]").split(".");
    const path = steps.join(".");
    const args = _.set(_.cloneDeep(COMPARED[type].args), path, [{ key: "any", value: "value" }]);

    const { errors, requests } = await new DirectStack(service).failing.up((declare) => declare(type, "moved", args));

    expect(errors).toEqual([expect.stringMatching(`${_.escapeRegExp(path)} is (not an argument|a list)\\.`)]);
    expect(errors[0]).toContain(instead);
    expect(requests).toEqual([]);
  }
});

test("a pool with no node type is told to add one", async () => {
  const { errors } = await new DirectStack(service).failing.up((declare) => declare("InstancePool", "moved", {}));

  expect(errors).toEqual([expect.stringContaining("nodeTypeId is required. Add it")]);
});
