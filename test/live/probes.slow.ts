import _ from "lodash";
import { Runtime } from "../../src/api/runtime.js";
import type { Cloud, SwitchName } from "../../src/emulator/index.js";
import { skippingClock } from "../direct/clock.js";
import { emulated } from "../direct/index.js";
import { lookUpOfferings } from "./offerings.js";
import { catalogProbes } from "./probes/catalog.js";
import { probe, PROBED, UNPROBED } from "./probes/index.js";
import { LIST_PROBES } from "./probes/lists.js";
import { Bench } from "./probes/probe.js";
import { newPrefix, Workspace } from "./workspace.js";

const ONLY_ON: Partial<Record<SwitchName, Cloud>> = {
  autoZoneResolved: "aws",
  s3LogDefaultsFilled: "aws",
  fleetPoolShowsMember: "aws",
  profileEditKeepsRole: "aws",
  azureForcesElasticDisk: "azure",
};

const NOT_ON: Partial<Record<SwitchName, Cloud>> = { poolCloudAttributesEditable: "gcp" };

test("every switch has a probe, or a reason to have none", () => {
  expect(UNPROBED["it has no probe"]).toBeUndefined();
});

describe.each(["aws", "azure", "gcp"] as const)("on %s", (cloud) => {
  const service = emulated({ cloud, metastore: true });
  const offerings = _.once(() => lookUpOfferings({ workspace: { host: service.url, auth: { token: service.token } } }));

  async function newBench() {
    const env = { ...service.env, DATABRICKS_RATE_LIMIT: "1000" };
    const workspace = new Workspace(new Runtime({ env, clock: skippingClock(service) }), newPrefix(), {
      warehouse: "1234567890abcdef",
    });
    return new Bench(workspace, await offerings());
  }

  async function verdicts(names: readonly SwitchName[], on: readonly SwitchName[]) {
    service.reset();
    if (names.includes("scimPagesCapped")) _.times(101, (index) => service.addUser(`user${index}@example.com`));
    for (const name of on) service.switches[name] = true;
    const bench = await newBench();
    const found: Record<string, string> = {};
    for (const name of names) {
      const { verdict, reason } = await probe(bench, name);
      found[name] = reason ?? verdict;
    }
    return found;
  }

  const [here, elsewhere] = _.partition(PROBED, (name) => (ONLY_ON[name] ?? cloud) === cloud && NOT_ON[name] !== cloud);
  const all = (names: readonly string[], verdict: string) => _.zipObject(names, names.map(_.constant(verdict)));

  test("with no switch on, every probe says off", async () => {
    expect(await verdicts(here, [])).toEqual(all(here, "off"));
  });

  test("with the switches on together, every probe says on", async () => {
    // With no `spec` at all, nothing shows what it would hold.
    const on = _.without(here, "specAbsent");
    expect(await verdicts(here, on)).toEqual({ ...all(on, "on"), specAbsent: "off" });
  });

  test("a probe of another cloud's switch says that it cannot tell", async () => {
    const found = Object.values(await verdicts(elsewhere, elsewhere));
    expect(found).toEqual(elsewhere.map(() => expect.stringMatching(/alone|no fleet types/)));
  });

  test("with no metastore, each probe of Unity Catalog says so, and writes nothing", async () => {
    service.setMetastore(null);
    const bench = await newBench();
    for (const name of Object.keys(catalogProbes) as SwitchName[]) {
      expect(await probe(bench, name)).toEqual({ name, verdict: "unknown", reason: "The workspace has no metastore." });
    }
    expect(service.writes()).toEqual([]);
  });

  test.each(Object.keys(LIST_PROBES))("a field that the list of %s omits is seen, and no other", async (kind) => {
    const bench = await newBench();
    expect(await LIST_PROBES[kind](bench)).toEqual([]);
    service.inject({ path: /\/list$/, fault: { after: () => service.addAnswerField("late", 1) } });
    expect(await LIST_PROBES[kind](bench)).toEqual(["late"]);
  });

  for (const name of PROBED.filter((each) => (ONLY_ON[each] ?? "aws") === cloud)) {
    test(`${name} alone is seen`, async () => {
      expect(await verdicts([name], [name])).toEqual({ [name]: "on" });
    });
  }
});
