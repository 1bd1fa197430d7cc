import { assign, Rules, inPlace, asSet, plan, reconcile, valueAt } from "../../src/diff";
import { converge, paths, rules } from "./table";

const scripts = (...names) => ({ scripts: names.map((path) => ({ path })) });
const docker = (password) => ({ docker: { url: "u", auth: { user: "me", password } } });
const hidden = { docker: { url: "u", auth: { user: "me" } } };

// `wanted` defaults to `applied`, and so does `live`. `object` is what live becomes, by default what it was.
// prettier-ignore
const ROWS = {
  "what others added to a map or a keyed list is not drift": {
    applied: { conf: { a: "1" }, tasks: [{ key: "a" }] },
    live: { conf: { b: "2", a: "1" }, tasks: [{ key: "b" }, { key: "a", runIf: "ALL" }], novel: 1 },
  },
  "normalised values are the same": {
    applied: { location: "westeurope", network: "/A/b", definition: '{"a":1,"b":2}', owner: 7, tags: { Env: "x" } },
    live: { location: "WestEurope", network: "/a/B/", definition: '{ "b": 2, "a": 1 }', owner: "7", tags: { env: "x" } },
  },
  "plain entries with one key are the same": { applied: { identities: ["/A/b"] }, live: { identities: ["/c", "/a/B"] } },
  "text that is not JSON is compared as text": {
    applied: { definition: "{a" }, live: { definition: "{ a" },
    edits: ["drift definition inPlace"], object: { definition: "{a" },
  },
  "a field that reads leave out has its absent value": { applied: { encrypted: false }, live: {} },
  "an empty list or map is the same as none": { applied: { args: [], conf: {}, tasks: [] }, live: {} },
  "an option is never written": { applied: { policy: "allow" }, wanted: { policy: "defer" }, live: {} },
  "zero, false and empty text are written": {
    applied: {}, wanted: { size: 0, name: "", cloud: { spot: false } },
    edits: ["declared size inPlace", "declared name inPlace", "declared cloud.spot restart"],
    object: { size: 0, name: "", cloud: { spot: false } },
  },
  "a change that live already has is not written": { applied: { size: 1 }, wanted: { size: 2 }, live: { size: 2 } },
  "a hand edit is drift, and null reads as absent": {
    applied: { image: "a", size: 1 }, live: { image: "b", size: null },
    edits: ["drift image roll", "drift size inPlace"], object: { image: "a", size: 1 },
  },
  "a map that is no longer declared keeps the keys of others": {
    applied: { conf: { a: "1" } }, wanted: {}, live: { conf: { a: "1", b: "2" } },
    edits: ["declared conf.a restart"], object: { conf: { b: "2" } },
  },
  "a map goes with its last key": { applied: { conf: { a: "1" } }, wanted: {}, edits: ["declared conf.a restart"], object: {} },
  "a key keeps its live spelling, and its twin in another case stays": {
    applied: { tags: { ENV: "a" } }, wanted: { tags: { ENV: "b" } }, live: { tags: { env: "a", Env: "c" } },
    edits: ["declared tags.ENV inPlace"], object: { tags: { env: "b", Env: "c" } },
  },
  "a block that is no longer declared goes whole": {
    applied: { cloud: { spot: true } }, wanted: {}, live: { cloud: { spot: true, bid: 100 } },
    edits: ["declared cloud restart"], object: {},
  },
  "a block goes part by part if one of them is fixed": {
    applied: { cloud: { spot: true, zone: "a" } }, wanted: {},
    edits: ["declared cloud.spot restart", "declared cloud.zone replace"], object: { cloud: {} },
  },
  "a new empty block is sent": { applied: {}, wanted: { cloud: {} }, edits: ["declared cloud restart"], object: { cloud: {} } },
  "an empty block that the server dropped is not drift": { applied: { cloud: {} }, live: {} },
  "an object that is one value is written whole": {
    applied: { schedule: { at: 1 } }, live: { schedule: { at: 1, paused: true } },
    edits: ["drift schedule inPlace"], object: { schedule: { at: 1 } },
  },
  "the order of a plain list counts": {
    applied: { args: [1, 2] }, live: { args: [2, 1] }, edits: ["drift args inPlace"], object: { args: [1, 2] },
  },
  "the order of a set does not": {
    applied: { zones: ["a", "b"], tasks: [{ key: "t", dependsOn: [{ key: "a" }, { key: "b" }] }] },
    live: { zones: ["b", "a"], tasks: [{ key: "t", dependsOn: [{ key: "b", outcome: "x" }, { key: "a" }] }] },
  },
  "an entry of a set gives way to one that needs its match": {
    applied: { zones: [{ a: 1 }, { a: 1, b: 2 }] }, live: { zones: [{ a: 1, b: 2, c: 3 }, { a: 1, c: 3 }] },
  },
  "two entries of a set do not share a match": {
    applied: { zones: [{ a: 1 }, { b: 2 }] }, live: { zones: [{ a: 1, b: 2 }, { c: 3 }] },
    edits: ["drift zones inPlace"], object: { zones: [{ a: 1 }, { b: 2 }] },
  },
  "a keyed list is edited entry by entry": {
    applied: { tasks: [{ key: "a", image: "1" }, { key: "b" }, { key: "lost" }] },
    wanted: { tasks: [{ key: "c" }, { key: "a", image: "2" }, { key: "lost" }] },
    live: { tasks: [{ key: "b" }, { key: "theirs" }, { key: "a", image: "1", runIf: "ALL" }] },
    edits: ["declared tasks.c inPlace", "declared tasks.a.image roll", "drift tasks.lost inPlace", "declared tasks.b inPlace"],
    object: { tasks: [{ key: "theirs" }, { key: "a", image: "2", runIf: "ALL" }, { key: "c" }, { key: "lost" }] },
  },
  "a member declared twice is one member": { applied: { members: ["a", "a"] }, live: { members: ["a"] } },
  "a removal takes the repeats of its key, and leaves those of others in place": {
    applied: { tasks: [{ key: "a" }], members: ["a"] }, wanted: {},
    live: { tasks: [{ key: "a" }, { key: "a" }], members: ["x", "x", "a", "y"] },
    edits: ["declared tasks.a inPlace", "declared members.a inPlace"], object: { members: ["x", "x", "y"] },
  },
  "others' entries may lie between those of an ordered list": { applied: scripts("a", "b"), live: scripts("x", "a", "y", "b") },
  "reordering moves only declared entries": {
    applied: scripts("a", "b"), wanted: scripts("b", "a"), live: scripts("a", "x", "b"),
    edits: ["declared scripts restart"], object: scripts("b", "x", "a"),
  },
  "a new entry goes where it is declared": {
    applied: scripts("b"), wanted: scripts("a", "b"),
    edits: ["declared scripts.a restart", "declared scripts restart"], object: scripts("a", "b"),
  },
  "an order changed by hand is drift, also when an entry goes": {
    applied: scripts("a", "b", "c"), wanted: scripts("a", "b"), live: scripts("b", "a", "c"),
    edits: ["declared scripts.c restart", "drift scripts restart"], object: scripts("a", "b"),
  },
  "an ordered list may gain a repeat": {
    applied: scripts("a", "b"), wanted: scripts("a", "b", "a"),
    edits: ['declared scripts["a#2"] restart'], object: scripts("a", "b", "a"),
  },
  "an ordered list may lose a repeat": {
    applied: scripts("a", "b", "a"), wanted: scripts("b", "a"),
    edits: ['declared scripts["a#2"] restart', "declared scripts restart"], object: scripts("b", "a"),
  },
  "a key that looks like a repeat is not taken for one": {
    applied: scripts("a", "a#2"), wanted: scripts("a", "a#2", "a"),
    edits: ['declared scripts["a#2"] restart'], object: scripts("a", "a#2", "a"),
  },
  "an ignored entry that is gone does not upset the order": {
    applied: scripts("a", "b"), live: scripts("b"), ignored: paths("scripts[0]"),
  },
  "a rewrite satisfies a standing declaration, which is still what is sent": {
    applied: { cloud: { zone: "auto" } }, live: { cloud: { zone: "a" } }, sent: { cloud: { zone: "auto" } },
  },
  "a rewrite does not excuse a changed declaration": {
    applied: { cloud: { zone: "a" } }, wanted: { cloud: { zone: "auto" } },
    edits: ["declared cloud.zone replace"], object: { cloud: { zone: "auto" } },
  },
  "a one-way change is judged from the live value": {
    applied: { sku: "standard" }, live: { sku: "premium" }, edits: ["drift sku replace"], object: { sku: "standard" },
  },
  "a hidden value is not drift, and is carried": { applied: docker("p"), live: hidden, sent: docker("p") },
  "a hidden value is written when it changes": {
    applied: docker("p"), wanted: docker("q"), live: hidden,
    edits: ["declared docker.auth.password restart"], object: docker("q"),
  },
  "a hidden value is removed though reads show nothing of its block": {
    applied: docker("p"), wanted: { docker: { url: "u" } }, live: { docker: { url: "u" } },
    edits: ["declared docker.auth.password restart"],
  },
  "an ignored hidden value is still carried": {
    applied: docker("p"), live: hidden, ignored: paths("docker.auth.password"), sent: docker("p"),
  },
  "so is one inside an ignored block": {
    applied: docker("p"), live: { docker: { ...hidden.docker, url: "v" } }, ignored: paths("docker"),
    sent: { docker: { ...docker("p").docker, url: "v" } },
  },
  "but not beside someone else's values": {
    applied: docker("p"), live: { docker: { auth: { user: "you" } } }, ignored: paths("docker"),
    sent: { docker: { auth: { user: "you" } } },
  },
  "nor over a live value that reads show": {
    applied: docker("p"), live: docker("q"), ignored: paths("docker.auth.password"), sent: docker("q"),
  },
  "ignored paths keep their live values, by key, position or star": {
    applied: { conf: { "a.b": "1" }, tasks: [{ key: "a", n: 1, m: 1 }, { key: "b", n: 1, image: "1" }] },
    live: { conf: { "a.b": "2" }, tasks: [{ key: "b", n: 2, image: "2" }, { key: "a", n: 2, m: 2 }] },
    ignored: paths('conf["a.b"]', "tasks[*].n", "tasks[0].m", "tasks.b.image"),
  },
  "an ignored part of a whole value survives a change of the rest": {
    applied: { schedule: { at: 1 } }, wanted: { schedule: { at: 2 } }, live: { schedule: { at: 1, paused: true } },
    ignored: paths("schedule.paused"), edits: ["declared schedule inPlace"], object: { schedule: { at: 2, paused: true } },
  },
  "an ignored part of a removed block stays": {
    applied: { cloud: { spot: true, bid: 1 } }, wanted: {}, ignored: paths("cloud.bid"),
    edits: ["declared cloud.spot restart"], object: { cloud: { bid: 1 } },
  },
  "pending removals are made, though nothing declares them any more": {
    applied: {}, live: { conf: { a: "1", b: "2" }, cloud: { spot: true }, tasks: [{ key: "a" }] },
    pending: paths("conf.a", "cloud", "tasks.a"),
    edits: ["declared conf.a restart", "declared cloud restart", "declared tasks.a inPlace"], object: { conf: { b: "2" } },
  },
  "a pending hidden value is written": {
    applied: docker("p"), live: hidden, pending: paths("docker.auth.password"),
    edits: ["declared docker.auth.password restart"], object: docker("p"),
  },
  "a pending change that someone has made is settled": { applied: { size: 2 }, pending: paths("size", "conf.gone") },
  "an exclusive collection loses what others added, unless that is ignored": {
    applied: { members: [], conf: { a: "1" } }, live: { members: ["x", "y"], conf: { a: "1", b: "2" } },
    exclusive: paths("members"), ignored: paths("members.y"),
    edits: ["foreign members.x inPlace"], object: { members: ["y"], conf: { a: "1", b: "2" } },
  },
  "a collection that was never declared is not emptied": { applied: {}, live: { members: ["x"] }, exclusive: paths("members") },
};

test.each(Object.entries(ROWS))("%s", (_name, { applied, wanted = applied, live = applied, ...row }) => {
  const { edits = [], object = live, sent, ...scope } = row;
  const result = converge({ applied, wanted, live, ...scope });
  expect([result.edits, result.object]).toEqual([edits, object]);
  if (sent) expect(result.sent).toEqual(sent);
  expect(converge({ ...scope, pending: [], applied: wanted, wanted, live: result.sent }).edits).toEqual([]);
});

test.each(["*", "__proto__", "constructor", "", "a.b", "0"])("%j is a map key like any other", (key) => {
  const conf = (...entries) => ({ conf: Object.fromEntries([["theirs", "x"], ...entries]) });
  const mine = { conf: Object.fromEntries([[key, "1"]]) };
  const added = converge({ applied: {}, wanted: mine, live: conf() }).object;
  expect(Object.entries(added.conf).sort()).toEqual(Object.entries(conf([key, "1"]).conf).sort());
  expect(valueAt(rules, added, ["conf", key])).toBe("1");
  expect(valueAt(rules, conf(), ["conf", key])).toBeUndefined();
  const removed = converge({ applied: {}, wanted: {}, live: added, pending: [["conf", key]] }).object;
  expect(Object.keys(removed.conf)).toEqual(["theirs"]);
});

describe("the work grows in step with a list of 1,000", () => {
  const entries = Array.from({ length: 1000 }, (_, index) => ({ key: `t${index}`, n: index }));

  test("for a keyed list", () => {
    const key = jest.fn((entry) => entry.key);
    const table = Rules.of({ tasks: inPlace({ as: { kind: "keyed", key, ordered: true } }) });
    const live = { tasks: entries };
    const wanted = { tasks: entries.map((entry) => ({ ...entry, n: -1 })).reverse() };
    expect(assign(table, live, reconcile(table, { applied: live, wanted, live }).edits)).toEqual(wanted);
    expect(key.mock.calls.length).toBeLessThan(10_000);

    key.mockClear();
    expect(plan(table, { applied: live, wanted }).changes).toHaveLength(1001);
    expect(key.mock.calls.length).toBeLessThan(10_000);
  });

  test.each([
    ["filled in", entries.map((entry) => ({ ...entry, filled: true }))],
    ["reordered", entries.with(500, { ...entries[500], filled: true }).reverse()],
    ["reordered and filled in", entries.map((entry) => ({ ...entry, filled: true })).reverse()],
  ])("for a set that comes back %s", (_name, live) => {
    const normalise = jest.fn((value) => value);
    const table = Rules.of({ set: inPlace({ as: asSet }), "set.key": inPlace({ as: { kind: "whole", normalise } }) });
    const applied = { set: entries };
    expect(reconcile(table, { applied, wanted: applied, live: { set: live } }).edits).toEqual([]);
    expect(normalise.mock.calls.length).toBeLessThan(20_000);
  });
});
