import groupBy from "lodash/groupBy";
import sortBy from "lodash/sortBy";
import uniq from "lodash/uniq";
import upperFirst from "lodash/upperFirst";
import { type Block, blocksOf } from "./blocks";
import { Layout } from "./layout";
import { table } from "./markdown";
import { Page } from "./page";
import type { Item, PlainFunction } from "./surface";

const INDEX = "README.md";
const ACRONYM = /\b(ai|aws|gcp|ip|ml|sql)\b/g;
const MOST_USERS_LISTED = 8;

const NOTICE = "<!-- Written by `npm run reference`, from the schemas and rule tables. -->";

const INTRODUCTION = `# Reference

Any argument of a resource, at any depth, may be a promise or an output. Every argument is an output too. An argument that is left out is not owned: the service's default, a policy or someone else sets it.

| On change | Means |
| - | - |
| no write | It steers this library, and the service never sees it |
| in place | The object is edited, and keeps running |
| restart | A running cluster restarts, as far as \`restartPolicy\` allows |
| roll | Only new instances get it. With \`roll\` set, the running ones are replaced in batches |
| replacement | The object is deleted, and another made. What holds data, such as a workspace or a catalog, needs \`allowReplace\` |
| refused | Preview fails, and says what to do instead |
| may …, depends | The old and the new value decide. Preview says which |

Where every field of a block has the same effect, it stands once, below the table. A block that several resources use gives the effect in each.
`;

/** The reference's pages, by file name. */
export function pagesOf(items: readonly Item[], functions: readonly PlainFunction[]): Map<string, string> {
  const layout = new Layout(blocksOf(items));
  const owners = layout.blocks.filter((block) => layout.ownerOf(block) === block);
  const files = new Map([
    ...owners.map((block) => [layout.titleOf(block), layout.fileOf(block)] as const),
    ...functions.map(({ name }) => [name, `${name}.md`] as const),
  ]);
  const write = (file: string, content: (page: Page) => string): [string, string] => [
    file,
    `${NOTICE}\n\n${content(new Page(file, layout, files))}`,
  ];
  const blocks = owners.filter(({ item }) => !item);
  return new Map([
    write(INDEX, (page) =>
      [INTRODUCTION.trim(), ...exportsOf(page, items, functions), ...sharedOf(layout, blocks)].join("\n\n"),
    ),
    ...owners.map((block) => write(layout.fileOf(block), (page) => page.ofBlock(block))),
    ...functions.map((each) => write(`${each.name}.md`, (page) => page.ofFunction(each))),
  ]);
}

function exportsOf(page: Page, items: readonly Item[], functions: readonly PlainFunction[]): string[] {
  const list = (listed: readonly (Item | PlainFunction)[]): string =>
    table(
      ["Name", "Is"],
      listed.map(({ name, comment }) => [`[${name}](${name}.md)`, page.prose(comment.split(/(?<=\.) /)[0] ?? "")]),
    );
  const resources = items.filter(({ kind }) => kind === "resource");
  const areas = sortBy(Object.entries(groupBy(resources, "area")), ([area]) => area);
  return [
    "## Resources",
    ...areas.flatMap(([area, members]) => [`### ${titleOf(area)}`, list(members)]),
    "## Lookups\n\nEach has an `…Output` form, which takes outputs and a `dependsOn` option.",
    list(items.filter(({ kind }) => kind === "function")),
    "## Other functions",
    list(functions),
  ];
}

function sharedOf(layout: Layout, blocks: readonly Block[]): string[] {
  const rows = sortBy(blocks, (block) => layout.titleOf(block)).map((block) => {
    const users = uniq(block.uses.map(({ item }) => item.name)).sort();
    const shown = users.length > MOST_USERS_LISTED ? `${users.length} resources and lookups` : users.join(", ");
    return [`[${layout.titleOf(block)}](${layout.fileOf(block)})`, shown];
  });
  return [
    "## Blocks\n\nA block of fields that is long, or that several pages use, has a page of its own. Its name here need not be a type that you can import.",
    table(["Name", "Used by"], rows),
  ];
}

function titleOf(area: string): string {
  return upperFirst(area.replaceAll("-", " ").replace(ACRONYM, (word) => word.toUpperCase()));
}
