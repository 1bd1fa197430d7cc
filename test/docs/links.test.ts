import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { linkFaults, readTarget } from "../../tools/reference/links.js";

const ROOT = join(__dirname, "../..");

test("every relative link and anchor in the README, the guides and the examples leads somewhere", () => {
  const files = [
    "README.md",
    ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`),
    ...readdirSync(join(ROOT, "examples")).map((name) => `examples/${name}/README.md`),
  ].filter((file) => file.endsWith(".md") && existsSync(join(ROOT, file)));
  const pages = new Map(files.map((file) => [file, readFileSync(join(ROOT, file), "utf8")]));

  expect(files).toEqual(expect.arrayContaining(["docs/doctor.md", "examples/two-stacks/README.md"]));
  expect(linkFaults(pages, (file) => readTarget(join(ROOT, file)))).toEqual([]);
});

describe("the check of links", () => {
  const OTHER = "# Pulumi's `import`, again\n\n## Limits\n\n## Limits\n\n```sh\n# A comment\n```\n";
  const faultsIn = (text: string) =>
    linkFaults(new Map([["docs/a.md", `# Top\n\n${text}`]]), (file) => (file === "b.md" ? OTHER : undefined));

  test.each([
    "[x](#top), [`x`](../b.md) and [x](/b.md)",
    "[x](../b.md#pulumis-import-again)",
    "[x](../b.md#limits-1)",
    "[x](https://example.com/none.md#none)",
    "`[x](none.md)` and `{@link None}`",
    "```ts\nlist[0](none);\n```",
  ])("passes %j", (text) => {
    expect(faultsIn(text)).toEqual([]);
  });

  test.each([
    ["[x](b.md)", "there is no docs/b.md"],
    ["[`x`](#none)", "docs/a.md has no such heading"],
    ["[x](../b.md#limits-2)", "b.md has no such heading"],
    ["[x](../b.md#a-comment)", "b.md has no such heading"],
    ["[x]: none.md", "there is no docs/none.md"],
    ["See {@link None}.", "{@link None} names nothing that has a page"],
  ])("finds the fault in %j", (text, fault) => {
    expect(faultsIn(text)).toEqual([expect.stringContaining(fault)]);
  });
});
