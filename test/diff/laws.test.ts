import fc from "fast-check";
import * as diff from "../../src/diff";
import { converge, rules } from "./table";

const holds = (...property) => fc.assert(fc.property(...property), { seed: 7, numRuns: 300 });

const plain = fc.constantFrom(0, false, "", 1, true, "a", "b");
const key = fc.constantFrom("a", "b", "c", "*", "__proto__", "constructor", "x.y", "a#2");
const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
const map = fc.array(fc.tuple(key, plain), { maxLength: 4 }).map(Object.fromEntries);
const list = fc.array(plain, { maxLength: 3 });
const task = fc.tuple(key, some({ image: plain, n: plain, dependsOn: list })).map(([key, rest]) => ({ key, ...rest }));
const object = some({
  size: plain,
  location: plain,
  conf: map,
  args: list,
  zones: list,
  schedule: some({ at: plain, paused: plain }),
  cloud: some({ spot: plain, bid: plain }),
  disk: some({ gb: plain }),
  members: fc.uniqueArray(key, { maxLength: 4 }),
  tasks: fc.uniqueArray(task, { selector: (entry) => entry.key, maxLength: 3 }),
  scripts: fc.array(
    key.map((path) => ({ path })),
    { maxLength: 4 },
  ),
});
const sides = fc.record({ applied: object, wanted: object, live: object });

/** The paths of the values that are owned one by one, worked out without the code under test. */
function owned({ conf = {}, members = [], tasks = [], cloud = {}, disk = {}, size, location }) {
  const under = (path, fields) => Object.entries(fields).map(([name, value]) => [[...path, name], value]);
  return [
    ...under([], { size, location }),
    ...under(["conf"], conf),
    ...under(["cloud"], cloud),
    ...under(["disk"], disk),
    ...members.map((name) => [["members", name], name]),
    ...tasks.flatMap(({ dependsOn, ...fields }) => under(["tasks", fields.key], fields)),
  ].filter(([, value]) => value !== undefined);
}
const at = (value, path) => diff.valueAt(rules, value, path);

test("applying twice writes nothing, also to exclusive collections", () => {
  holds(sides, fc.subarray([["conf"], ["tasks"], ["scripts"], ["members"]]), (first, exclusive) => {
    const { object, sent } = converge({ ...first, exclusive });
    for (const live of [object, sent]) {
      expect(converge({ applied: first.wanted, wanted: first.wanted, live, exclusive }).edits).toEqual([]);
    }
  });
});

test('every declared value arrives, 0, false and "" included', () => {
  holds(sides, (given) => {
    const { sent } = converge(given);
    for (const [path, value] of owned(given.wanted)) expect([path, at(sent, path)]).toEqual([path, value]);
  });
});

test("undeclared live values survive, unless their block or entry is removed", () => {
  holds(sides, ({ applied, wanted, live }) => {
    const { sent } = converge({ applied, wanted, live });
    for (const [path, value] of owned(live)) {
      const parent = path.slice(0, -1);
      const isBlock = !["conf", "members"].includes(path[0]);
      if (isBlock && at(applied, parent) !== undefined && at(wanted, parent) === undefined) continue;
      if ((at(applied, path) ?? at(wanted, path)) === undefined) expect([path, at(sent, path)]).toEqual([path, value]);
    }
  });
});

test("removed declarations go", () => {
  holds(sides, (given) => {
    const { sent } = converge(given);
    for (const [path] of owned(given.applied)) {
      if (at(given.wanted, path) === undefined) expect([path, at(sent, path)]).toEqual([path, undefined]);
    }
  });
});

test("an ordered list that nobody else touched becomes the declared one", () => {
  holds(object, object, (applied, wanted) => {
    expect(converge({ applied, wanted, live: applied }).sent.scripts ?? []).toEqual(wanted.scripts ?? []);
  });
});

test("work that is deferred is done later from the stored drift alone", () => {
  holds(sides, (given) => {
    const drift = diff.reconcile(rules, given).edits.map(diff.driftOf);
    const pending = drift.filter((entry) => entry.owed).map(({ path }) => diff.parsePath(path));
    expect(converge({ ...given, applied: given.wanted, pending }).object).toEqual(converge(given).object);
  });
});

test("an ignored field keeps its live value", () => {
  holds(sides, fc.constantFrom("size", "conf", "tasks", "scripts", "cloud"), (given, field) => {
    expect(converge({ ...given, ignored: [[field]] }).sent[field]).toEqual(given.live[field]);
  });
});

test("after a refresh, the plan announces every restart that the update takes", () => {
  holds(sides, ({ applied, wanted, live }) => {
    const drift = diff.reconcile(rules, { applied, wanted: applied, live }).edits.map(diff.driftOf);
    const plan = diff.plan(rules, { applied, wanted, drift });
    const restarts = diff
      .reconcile(rules, { applied, wanted, live })
      .edits.filter(({ effect }) => effect === "restart");
    expect(restarts.filter((edit) => !diff.announcedBy(plan)(edit))).toEqual([]);
  });
});

test("an unknown never replaces, at any depth", () => {
  holds(object, fc.infiniteStream(fc.nat(3)), (applied, dice) => {
    const blur = (value) => {
      if (dice.next().value === 0) return diff.UNKNOWN;
      return Array.isArray(value) ? value.map(blur) : diff.isObject(value) ? blurFields(value) : value;
    };
    const blurFields = (value) => Object.fromEntries(Object.entries(value).map(([name, item]) => [name, blur(item)]));
    const plan = diff.plan(rules, { applied, wanted: blurFields(applied), replaceOn: [["*"]] });
    expect(diff.replacements(plan)).toEqual([]);
  });
});

test("a path survives being written and read", () => {
  const awkward = fc.string({ unit: fc.constantFrom(..."a0.[]\"'\\* \n\u2028é") });
  holds(fc.array(fc.oneof(key, awkward, fc.string({ unit: "binary" }))), (path) => {
    expect(diff.parsePath(diff.formatPath(path))).toEqual(path);
  });
});
