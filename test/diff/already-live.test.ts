import * as diff from "../../src/diff";
import { rules } from "./table";

// prettier-ignore
const ROWS = {
  "a change that live holds": { applied: { image: "a" }, wanted: { image: "b" }, live: { image: "b" }, found: ["image roll"] },
  "a change that live lacks": { applied: { image: "a" }, wanted: { image: "b" }, live: { image: "a" } },
  "half of an update": {
    applied: { conf: { a: "1" } }, wanted: { conf: { b: "1" }, size: 2 }, live: { conf: { b: "1" } },
    found: ["conf.b restart", "conf.a restart"],
  },
  "an option": { applied: { policy: "a" }, wanted: { policy: "b" }, live: {} },
  "a value that reads hide": {
    applied: { docker: { auth: { password: "a" } } }, wanted: { docker: { auth: { password: "b" } } }, live: { docker: { auth: {} } },
  },
  "drift that has been put back": {
    applied: { image: "a" }, wanted: { image: "a" }, live: { image: "a" }, drift: [{ path: "image", effect: "roll" }],
    found: ["image roll"],
  },
  "a change that a failure left pending": {
    applied: { image: "b" }, wanted: { image: "b" }, live: { image: "b" }, drift: [{ path: "image", effect: "roll", owed: true }],
    found: ["image roll"],
  },
  "the undoing of a change that was never written": {
    applied: { image: "b" }, wanted: { image: "a" }, live: { image: "a" },
    drift: diff.reconcile(rules, { applied: { image: "a" }, wanted: { image: "b" }, live: { image: "a" } }).edits.map(diff.driftOf),
  },
  "a change that a refresh has seen": {
    applied: { image: "a" }, wanted: { image: "b" }, live: { image: "b" }, isRefreshed: true, found: ["image none, not roll"],
  },
};

test.each(Object.entries<Record<string, never>>(ROWS as never))("already live: %s", (_name, row) => {
  const { applied, wanted, live, isRefreshed, found = [] } = row;
  const seen = diff.reconcile(rules, { applied, wanted: applied, live }).edits.map(diff.driftOf);
  const plan = diff.plan(rules, { applied, wanted, drift: isRefreshed ? seen : row.drift });

  const changes = diff.alreadyLive(plan, diff.reconcile(rules, { applied, wanted, live }).edits);

  expect(
    changes.map(({ path, effect, spared }) => `${diff.formatPath(path)} ${effect}${spared ? `, not ${spared}` : ""}`),
  ).toEqual(found);
});
