import { compact, compactWithout, inPlace, replace, restart, Rules, withoutKeys } from "../../src/diff/index.js";
import { rulesOf } from "../../src/resources/core/index.js";

test("particular rules leave the rest of their field, the other fields and the usual tree as they were", () => {
  const definition = {
    rules: { size: restart("a"), "size.min": inPlace(), "size.extra": replace("b"), name: replace("c") },
    rulesFor: ({ isOdd }) => (isOdd ? { "size.max": inPlace(), added: restart("d") } : {}),
  };
  const effects = (rules: Rules) =>
    ["size", "size.min", "size.max", "size.other", "name", "added"].map(
      (path) => path.split(".").reduce((at, key) => at.field(key), rules).rule.effect,
    );

  const odd = rulesOf(definition as never, { isOdd: true });
  expect(effects(odd)).toEqual(["restart", "inPlace", "inPlace", "replace", "replace", "restart"]);
  const usual = rulesOf(definition as never, {});
  expect(effects(usual)).toEqual(["restart", "inPlace", "replace", "replace", "replace", "inPlace"]);
});

test("compact keeps a key named __proto__ as a key", () => {
  const value = JSON.parse('{"__proto__":{"a":null,"b":0},"c":null,"d":[null,{"e":null}]}');
  expect(JSON.stringify(compact(value))).toBe('{"__proto__":{"b":0},"d":[{}]}');
  expect(value.c).toBeNull();
});

test("a copy without some keys keeps a key named __proto__ as a key, and drops those keys only at the top", () => {
  const value = JSON.parse('{"__proto__":{"a":1},"a":2,"b":null}');
  expect(JSON.stringify(withoutKeys(value, ["a"]))).toBe('{"__proto__":{"a":1},"b":null}');
  expect(JSON.stringify(compactWithout(value, ["a"]))).toBe('{"__proto__":{"a":1}}');
});
