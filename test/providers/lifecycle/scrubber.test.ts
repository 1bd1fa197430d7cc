import fc from "fast-check";
import _ from "lodash";
import { without } from "../../../src/api/errors.js";
import { Scrubber } from "../../../src/providers/lifecycle/scrubber.js";

test.each([
  ["in any case", ["Straße-éa"], "a STRAßE-ÉA b", "a [secret] b"],
  ["after a letter whose capital is longer", ["hunter2"], "ßß hunter2!", "ßß [secret]!"],
  ["inside a word, if it is long", ["hunter2"], "xhunter2x", "x[secret]x"],
  ["as a whole word only, if it is short", ["1"], "1 of 10, 21 or 1", "[secret] of 10, 21 or [secret]"],
  ["line by line", ["first line\r\n  second line\n}"], "at 'second line' }", "at '[secret]' }"],
  ["with all of another that overlaps it", ["abcdefgh", "efghijkl"], "abcdefghijkl.", "[secret]."],
  ["nowhere, if it is empty", [""], "a  b", "a  b"],
])("a secret is found %s", (_how, values, text, scrubbed) => {
  expect(new Scrubber(values).scrub(text)).toBe(scrubbed);
});

test("no spelling of a secret is left", () => {
  const secrets = fc.string({ unit: "binary", minLength: 6 }).filter((value) => value.trim().length >= 6);
  fc.assert(
    fc.property(secrets, (value) => {
      const json = JSON.stringify(value).slice(1, -1);
      const form = new URLSearchParams({ v: value }).toString().slice(2);
      for (const spelling of [value.trim(), json, form, Buffer.from(value).toString("base64")])
        expect(new Scrubber([value]).scrub(`<${spelling}>`)).toBe("<[secret]>");
    }),
    { seed: 1 },
  );
});

test("any line of a large secret is found, and so is the start of its encodings", () => {
  const lines = _.times(30_000, (index) => `value_${index} = load("${index}")`);
  const value = lines.join("\n");
  const scrubber = new Scrubber([value]);
  expect(scrubber.scrub(`bad: ${lines[23_456]}`)).toBe("bad: [secret]");
  for (const encoded of [btoa(value), new URLSearchParams({ v: value }).toString().slice(2)])
    expect(scrubber.scrub(encoded.slice(0, 20_000))).toBe("[secret]".repeat(10));
});

test("a credential too long for a regular expression is scrubbed", () => {
  const credential = "a+".repeat(100_000);
  expect(without([credential], `bad ${credential}.`)).toBe("bad [secret].");
});
