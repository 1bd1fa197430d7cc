import { assign, inPlace, ownedByKey, plan, reconcile, Rules } from "../../src/diff/index.js";

const rules = Rules.of({
  comment: inPlace({ clearWith: "" }),
  properties: inPlace({ as: ownedByKey, clearWith: {} }),
  owner: inPlace({ staysIfRemoved: true }),
  queue: inPlace({ staysIfRemoved: true }),
});

const targetOf = (applied, wanted, live) => assign(rules, live, reconcile(rules, { applied, wanted, live }).edits);

test("a removed field is sent as the value that clears it", () => {
  expect(targetOf({ comment: "old" }, {}, { comment: "old", name: "a" })).toEqual({ comment: "", name: "a" });
});

test("a map is cleared only when its last key goes", () => {
  const applied = { properties: { ours: "1" } };

  expect(targetOf(applied, {}, applied)).toEqual({ properties: {} });
  expect(targetOf(applied, {}, { properties: { ours: "1", theirs: "2" } })).toEqual({ properties: { theirs: "2" } });
});

test.each([[{ comment: "" }], [{}]])("a field that reads as %j is already cleared", (live) => {
  expect(reconcile(rules, { applied: { comment: "old" }, wanted: {}, live }).edits).toEqual([]);
  expect(reconcile(rules, { applied: { comment: "" }, wanted: { comment: "" }, live }).edits).toEqual([]);
});

test.each([
  [{ owner: "ada" }, ["owner"]],
  [{ queue: { url: "a" } }, ["queue", "url"]],
])("the removal of %j is planned as no change, and as left", (applied, path) => {
  expect(plan(rules, { applied, wanted: {} })).toMatchObject({ changes: [{ path, effect: "none" }], left: [{ path }] });
});
