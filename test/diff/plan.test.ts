import * as diff from "../../src/diff";
import { paths, rules } from "./table";

const { UNKNOWN } = diff;
const told = (changes) => changes.map(({ kind, path, effect }) => `${kind} ${diff.formatPath(path)} ${effect}`);

/** Plans from the state that a refresh leaves, if it saw `live`. */
function planned({ applied, wanted = applied, live = applied, drift = undefined, ...scope }) {
  drift ??= diff.reconcile(rules, { applied, wanted: applied, live }).edits.map(diff.driftOf);
  return diff.plan(rules, {
    applied,
    wanted,
    drift,
    immutableHashes: diff.immutableHashesOf(rules, applied, live),
    ...scope,
  });
}

// prettier-ignore
const ROWS = {
  "a normalised or reordered declaration is not a change": {
    applied: { location: "a", zones: [1, 2], tasks: [{ key: "a" }, { key: "b" }], tags: { A: "1" }, definition: '{"a":1}' },
    wanted: { location: "A", zones: [2, 1], tasks: [{ key: "b" }, { key: "a" }], tags: { a: "1" }, definition: { a: 1 }, conf: {} },
  },
  "each change has its field's effect": {
    applied: { policy: "a", conf: { a: "1" }, image: "a", location: "a" },
    wanted: { policy: "b", size: 0, image: "b", location: "b" },
    changes: ["changed policy none", "added size inPlace", "changed image roll", "changed location replace", "removed conf.a restart"],
  },
  "a one-way change, the easy way": { applied: { sku: "standard" }, wanted: { sku: "premium" }, changes: ["changed sku inPlace"] },
  "a one-way change, the hard way": { applied: { sku: "premium" }, wanted: { sku: "standard" }, changes: ["changed sku replace"] },
  "the order of an ordered list is a change": {
    applied: { scripts: [{ path: "a" }, { path: "b" }] }, wanted: { scripts: [{ path: "b" }, { path: "a" }] },
    changes: ["changed scripts restart"],
  },
  "so is a change to a repeated entry": {
    applied: { scripts: [{ path: "a" }, { path: "a", n: 1 }] }, wanted: { scripts: [{ path: "a" }, { path: "a", n: 2 }] },
    changes: ['changed scripts["a#2"].n restart'],
  },
  "an unknown has the worst effect at or below it": {
    applied: { sku: "standard", cloud: { zone: "a" }, conf: { a: "1", b: "1" } },
    wanted: { sku: UNKNOWN, cloud: UNKNOWN, conf: { a: UNKNOWN, b: "1" }, zones: [UNKNOWN] },
    changes: ["unknown sku replace", "unknown cloud replace", "unknown conf.a restart", "unknown zones inPlace"],
  },
  "an unknown in an entry stays in that entry": {
    applied: { tasks: [{ key: "a", n: 1 }] }, wanted: { tasks: [{ key: "a", n: UNKNOWN }] }, changes: ["unknown tasks.a.n inPlace"],
  },
  "an unknown key makes the list unknown": {
    applied: { tasks: [{ key: "a" }], members: ["a"] }, wanted: { tasks: [{ key: UNKNOWN }], members: [UNKNOWN] },
    changes: ["unknown tasks roll", "unknown members inPlace"],
  },
  "an ignored unknown is not a change": {
    applied: { schedule: { at: 1 }, size: 1 }, wanted: { schedule: { at: UNKNOWN }, size: UNKNOWN }, ignored: paths("schedule.at", "size"),
  },
  "drift is put back": { applied: { conf: { a: "1" } }, live: {}, changes: ["drifted conf.a restart"] },
  "drift that is ignored since is not": {
    applied: { conf: { a: "1" }, tasks: [{ key: "a", n: 1 }] }, live: { tasks: [{ key: "a", n: 2 }] }, ignored: paths("conf", "tasks[0].n"),
  },
  "pending work is done": { applied: {}, drift: [{ path: "conf.a", effect: "restart", owed: true }], changes: ["pending conf.a restart"] },
  "drift in a replacing field is left": { applied: { location: "a" }, live: { location: "b" }, left: ["drifted location replace"] },
  "following drift does nothing": {
    applied: { location: "a" }, live: { location: "B" }, wanted: { location: "b" }, changes: ["changed location none"],
  },
  "no longer declaring a replacing field leaves it": {
    applied: { location: "a" }, wanted: {}, changes: ["removed location none"], left: ["removed location replace"],
  },
  "declaring what the server filled in replaces nothing": {
    applied: {}, live: { cloud: { zone: "a" } }, wanted: { cloud: { zone: "a" } }, changes: ["added cloud.zone none"],
  },
  "nor does declaring what it rewrote a value to": {
    applied: { cloud: { zone: "auto" } }, live: { cloud: { zone: "a" } }, wanted: { cloud: { zone: "a" } }, changes: ["changed cloud.zone none"],
  },
  "nor a default that reads leave out": {
    applied: {}, wanted: { encrypted: false, disk: { fast: false } }, changes: ["added encrypted none", "added disk.fast none"],
  },
  "nor an empty block that is there already": { applied: {}, live: { disk: { gb: 1 } }, wanted: { disk: {} }, changes: ["added disk none"] },
  "declaring any other value does": {
    applied: {}, live: { cloud: { zone: "a" } }, wanted: { cloud: { zone: "b" }, encrypted: true },
    changes: ["added cloud.zone replace", "added encrypted replace"],
  },
  "replaceOn reaches by key, position and star": {
    applied: { conf: { a: "1" }, tasks: [{ key: "a", n: 1 }], size: 1 },
    wanted: { conf: { a: "2" }, tasks: [{ key: "a", n: 2 }, { key: "b", m: 1 }], size: 2 },
    replaceOn: paths("conf", "tasks[0].n", "tasks[*].m"),
    changes: ["changed conf.a replace", "changed tasks.a.n replace", "added tasks.b replace", "changed size inPlace"],
  },
  "replaceOn reaches into a whole value": {
    applied: { args: [1, 2] }, wanted: { args: [1, 3] }, replaceOn: paths("args[1]"), changes: ["changed args replace"],
  },
  "replaceOn does not replace for a neighbour of what it names": {
    applied: { args: [1, 2], cloud: { spot: true } }, wanted: { args: [1, 3] }, replaceOn: paths("args[0]", "cloud.bid"),
    changes: ["changed args inPlace", "removed cloud restart"],
  },
};

test.each(Object.entries(ROWS))("%s", (_name, { changes = [], left = [], ...input }) => {
  const plan = planned(input);
  expect([told(plan.changes), told(plan.left)]).toEqual([changes, left]);
});

test("a key that lies inside an unknown block is unknown", () => {
  const table = diff.Rules.of({
    libraries: diff.replace("fixed", { as: diff.keyedBy((entry) => `${entry.pypi.name}`) }),
  });
  const changes = diff.changesBetween(
    table,
    { libraries: [{ pypi: { name: "a" } }] },
    { libraries: [{ pypi: UNKNOWN }] },
  );
  expect(told(changes)).toEqual(["unknown libraries replace"]);
});

test("a replacement carries its rule's reason and refusal", () => {
  expect(diff.replacements(planned({ applied: { network: "a" }, wanted: { network: "b", size: 1 } }))).toMatchObject([
    { path: ["network"], reason: "it stays in its network", refusal: "Make another." },
  ]);
});

test("drift holds no value, and no fingerprint of a hidden one", () => {
  const wanted = { name: "mine", docker: { auth: { password: "p" } } };
  const { edits } = diff.reconcile(rules, { applied: { name: "mine" }, wanted, live: { name: "theirs" } });
  expect(edits.map(diff.driftOf)).toEqual([
    { path: "name", effect: "inPlace", hash: expect.stringMatching(/^[\da-f]{16}$/) },
    { path: "docker.auth.password", effect: "restart", owed: true },
  ]);
});

test("a restart is announced only where the plan told of one", () => {
  const sides = { applied: { conf: { a: "1", b: "1" } }, wanted: { conf: { a: "2", b: "1" } } };
  const { edits } = diff.reconcile(rules, { ...sides, live: { conf: { a: "1", b: "by hand" } } });
  expect(edits.map(diff.announcedBy(planned(sides)))).toEqual([true, false]);
});

test.each([
  ["the same path", ["conf", "a"], "restart", true],
  ["a path above", ["conf"], "restart", true],
  ["a path below", ["conf", "a", "b"], "restart", true],
  ["a neighbour", ["conf", "b"], "restart", false],
  ["a key that is a star", ["conf", "*"], "restart", false],
  ["the same path with another effect", ["conf", "a"], "roll", false],
])("whether a restart is announced by a change at %s", (_name, path, effect, expected) => {
  const plan = { changes: [{ path, effect, kind: "changed" }], left: [] };
  expect(diff.announcedBy(plan)({ path: ["conf", "a"], effect: "restart" })).toBe(expected);
});

test("matching 1,000 edits with 1,000 changes looks at each change a few times", () => {
  let looks = 0;
  const edits = Array.from({ length: 1000 }, (_, index) => ({ path: ["conf", `k${index}`], effect: "restart" }));
  const counting = { get: (target, key) => (looks++, target[key]) };
  const changes = edits.map((edit) => new Proxy({ ...edit, path: new Proxy(edit.path, counting) }, counting));
  expect(edits.filter(diff.announcedBy({ changes, left: [] }))).toHaveLength(1000);
  expect(looks).toBeLessThan(50_000);
});
