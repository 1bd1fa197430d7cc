import fc from "fast-check";
import { asSet, ignoringCase, inPlace, ownedByKeyIgnoringCase, Rules, writeOnly } from "../../src/diff";
import { satisfies } from "../../src/diff/equality";

const rules = Rules.of({
  set: inPlace({ as: asSet }),
  "set.name": inPlace({ as: ignoringCase }),
  "set.flag": inPlace({ absent: true }),
  "set.zone": inPlace({ satisfiedBy: (declared) => declared === "auto" }),
  "set.password": inPlace({ as: writeOnly }),
  "set.inner": inPlace({ as: asSet }),
  "set.tags": inPlace({ as: ownedByKeyIgnoringCase }),
}).field("set");

const entry = fc.record(
  {
    size: fc.constantFrom(0, 1),
    name: fc.constantFrom("a", "A", "b"),
    flag: fc.boolean(),
    zone: fc.constantFrom("auto", "z"),
    password: fc.constantFrom("p", "q"),
    inner: fc.constantFrom([], [1, 2], [2, 1], [1]),
    tags: fc.constantFrom({}, { k: 1 }, { K: 1 }, { k: 1, l: 2 }),
  },
  { requiredKeys: [], noNullPrototype: true },
);

/** Tries every pairing. */
const pairs = ([first, ...rest], live) =>
  !first || live.some((other, index) => satisfies(rules.entry, first, other) && pairs(rest, live.toSpliced(index, 1)));

test("a set is satisfied exactly when some pairing of its entries is", () => {
  const sides = fc.array(fc.tuple(entry, entry, fc.func(fc.nat(3))), { minLength: 1, maxLength: 4 });
  const outcomes = { true: 0, false: 0 };
  fc.assert(
    fc.property(sides, (rows) => {
      const live = rows.map(([seen]) => seen).reverse();
      // Mostly a part of a live entry, and now and then a field of another.
      const declared = rows.map(([seen, other, pick]) =>
        Object.fromEntries(
          Object.keys(seen).flatMap((key) => (pick(key) < 2 ? [] : [[key, (pick(key) === 2 ? seen : other)[key]]])),
        ),
      );
      const expected = pairs(declared, live);
      outcomes[expected]++;
      expect(satisfies(rules, declared, live)).toBe(expected);
    }),
    { seed: 7, numRuns: 1000 },
  );
  expect(Math.min(outcomes.true, outcomes.false)).toBeGreaterThan(100);
});

test("an entry gives up its first choice to one that has no other", () => {
  const live = [{ size: 1, name: "a" }, { size: 1 }];
  expect(satisfies(rules, [{ size: 1 }, { name: "a" }], live)).toBe(true);
  expect(satisfies(rules, [{ size: 1, name: "a" }, { name: "a" }], live)).toBe(false);
});
