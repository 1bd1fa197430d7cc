import { flattened } from "./fields";
import { type Argument, isConnection, type Item } from "./surface";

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
`;

/** The reference's pages, by file name. */
export function pagesOf(items: readonly Item[]): Map<string, string> {
  const pages = items.map((item) => [`${item.name}.md`, pageOf(item)] as const);
  return new Map([["README.md", indexOf(items)], ...pages].map(([name, text]) => [name, `${NOTICE}\n\n${text}`]));
}

function indexOf(items: readonly Item[]): string {
  const list = (kind: Item["kind"]): string =>
    table(
      ["Name", "Is"],
      items
        .filter((item) => item.kind === kind)
        .map(({ name, comment }) => [`[${name}](${name}.md)`, comment.split(/(?<=\.) /)[0] ?? ""]),
    );
  const connections = ["workspace", "account"].flatMap(
    (name) => items.flatMap(({ args }) => args).find((field) => isConnection(field) && field.path[0] === name) ?? [],
  );
  return [
    INTRODUCTION,
    `## Resources\n\n${list("resource")}`,
    "## Lookups\n\nEach has an `…Output` form, which takes outputs and a `dependsOn` option.",
    list("function"),
    ...connections.map((field) => {
      const fields = flattened(field.fields).map((each) => [code(each.path.slice(1).join(".")), ...describe(each)]);
      return `## ${connectionName(field)}\n\n${table(["Field", "Type", "Default", "Description"], fields)}`;
    }),
  ].join("\n\n");
}

function pageOf({ kind, name, comment, example, args, outputs }: Item): string {
  const rows = outputs.map((field) => [code(field.path.join(".")), outputTypeOf(field), field.comment]);
  return [
    `# ${name}`,
    comment,
    ...(example ? [`\`\`\`ts\n${example}\n\`\`\``] : []),
    `## ${kind === "resource" ? "Outputs" : "Result"}`,
    table(["Field", "Type", "Description"], rows),
    ...sectionsOf(args, kind === "resource"),
  ].join("\n\n");
}

/** A table for the arguments, and one for each block among them. Blocks that are alike share the first one's. */
function sectionsOf(args: readonly Argument[], hasEffects: boolean): string[] {
  const titles = new Map<string, string>();
  const sections: string[] = [];

  const sectionOf = (title: string, fields: readonly Argument[]): string => {
    const content = JSON.stringify(
      flattened(fields).map((field) => [field.path.at(-1), ...describe(field), field.effect]),
    );
    const earlier = titles.get(content);
    if (earlier !== undefined) return earlier;
    titles.set(content, title);

    const place = sections.push("") - 1;
    const rows = fields.map((field) => {
      const [type = "", ...rest] = describe(field);
      const isBlock = field.fields.length > 0 && !isConnection(field);
      const linked = isBlock ? `[${type}](#${anchorOf(sectionOf(field.path.join("."), field.fields))})` : type;
      return [code(field.path.at(-1) ?? ""), linked, ...rest, ...(hasEffects ? [field.effect ?? ""] : [])];
    });
    const head = ["Field", "Type", "Default", "Description", ...(hasEffects ? ["On change"] : [])];
    sections[place] = `${fields === args ? `## ${title}` : `### ${code(title)}`}\n\n${table(head, rows)}`;
    return title;
  };

  sectionOf("Arguments", args);
  return sections;
}

function describe(field: Argument): string[] {
  const [description = "", byDefault = ""] = field.comment.split(/\s*\bDefault: /);
  return [typeOf(field), field.isRequired ? "required" : byDefault.replace(/\.$/, ""), description];
}

function typeOf(field: Argument): string {
  if (!isConnection(field)) return code(field.type);
  return `[${code(connectionName(field))}](README.md#${anchorOf(connectionName(field))})`;
}

function outputTypeOf(field: Argument): string {
  if (isConnection(field) || field.fields.length === 0) return typeOf(field);
  const names = field.fields.map(({ path }) => path.at(-1)).join(", ");
  return code(field.type.replace("object", `{ ${names} }`));
}

function connectionName({ fields }: Argument): string {
  return fields.some(({ path }) => path[1] === "workspaceId") ? "WorkspaceConnection" : "AccountConnection";
}

function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [head, head.map(() => "-"), ...rows].map(line).join("\n");
}

function code(text: string): string {
  return `\`${text}\``;
}

function anchorOf(title: string): string {
  return title.toLowerCase().replace(/[^a-z0-9]/g, "");
}
