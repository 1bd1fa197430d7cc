import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import _ from "lodash";
import ts from "typescript";
import { declarationsOf } from "../../tools/build/declarations.js";
import { lazyEntryOf } from "../../tools/build/lazy-entry.js";
import { COMPILER_OPTIONS, type Entry, entryIn } from "../../tools/reference/entry.js";
import { fieldsOf, flattened } from "../../tools/reference/fields.js";
import { type Argument, surfaceOf } from "../../tools/reference/surface.js";
import { CHECKOUT, temporaryFolder } from "../engine/folders.js";
import { compare } from "../types/equality.js";

const compareEntry = (entry: string, edit?: (text: string) => string) =>
  compare(join(CHECKOUT, "src", `${entry}.ts`), join(CHECKOUT, "dist", `${entry}.d.ts`), edit);

const compared = _.memoize((entry: string) => compareEntry(entry));

test.each(["index", "emulator/index", "providers/index"])("%s declares the same types as its source", (entry) => {
  const { faults, source, built } = compared(entry);

  expect(faults).toEqual([]);
  expect([...built.exports.keys()]).toEqual([...source.exports.keys()]);
});

test("the comparison finds a wrong type deep down, a lost optional field, a lost readonly and an any", () => {
  const { faults } = compareEntry("index", (text) =>
    text
      .replaceAll("volumeSize?: pulumi.Input<number", "volumeSize?: pulumi.Input<string")
      .replaceAll(/^ *lifetimeSeconds\?: .*/gm, "")
      .replace("readonly numGpus:", "numGpus:")
      .replace("readonly alphanumeric: string", "readonly alphanumeric: any"),
  );

  expect(_.map(faults, "name")).toEqual(
    expect.arrayContaining(["ElastigroupArgs", "TokenArgs", "GetNodeTypeResult", "GetCurrentUserResult"]),
  );
});

test("hover shows what the reference says of every resource, lookup and field", () => {
  const described = (entry: Entry, hover: (field: Argument) => string) =>
    surfaceOf(entry).flatMap(({ name, comment, example, args, outputs }) => [
      `${name}: ${comment.replaceAll(" }", "}")} ${example}`,
      // A field that takes no value only tells two kinds of connection apart, and the reference leaves it out.
      ...[...flattened(args), ...flattened(outputs)]
        .filter(({ type }) => type !== "")
        .map((field) =>
          `${name} ${field.path.join(".")}${field.isRequired ? "" : "?"}: ${field.type} ${hover(field)}`.trim(),
        ),
    ]);
  const { source, built } = compared("index");

  expect(described(built, ({ comment }) => comment)).toEqual(
    described(source, ({ comment, effect }) => (effect ? `${comment} On change: ${effect}.` : comment)),
  );
});

describe("an entry with types that the package does not have yet", () => {
  const source = join(CHECKOUT, "test/types/unusual.ts");
  let built: string;
  let entry: Entry;

  beforeAll(() => {
    const folder = temporaryFolder();
    symlinkSync(join(CHECKOUT, "node_modules"), join(folder, "node_modules"));
    built = join(folder, "unusual.d.ts");
    const program = ts.createProgram([source], COMPILER_OPTIONS);
    entry = entryIn(program, source);
    writeFileSync(built, declarationsOf(program, entry, []));
  });

  test("is declared with the same types, recursive ones too", () => {
    expect(compare(source, built).faults).toEqual([]);
  });

  test("has a block that is used twice written once as an argument and once as an output", () => {
    expect(readFileSync(built, "utf8").match(/The lowest value/g)).toHaveLength(2);
  });

  test("has a recursive block listed in the reference until it meets itself", () => {
    const args = entry.checker.getDeclaredTypeOfSymbol(entry.exports.get("SearchArgs") as ts.Symbol);
    const paths = flattened(fieldsOf(entry.checker, args)).map(({ path }) => path.join("."));

    expect(paths).toEqual(expect.arrayContaining(["filter.anyOf", "filter.not", "filter.inner.from"]));
    expect(paths).not.toContain("filter.not.not.not");
  });

  test("loads at once what no stand-in can imitate", () => {
    expect(lazyEntryOf(entry, join(CHECKOUT, "test")).split("\n").slice(3, -1)).toEqual([
      `exports.DEFAULTS = require("./types/unusual.js").DEFAULTS;`,
      `exports.Search = require("./types/unusual.js").Search;`,
      `exports.parse = lazyFunction("parse", () => require("./types/unusual.js").parse);`,
    ]);
  });
});
