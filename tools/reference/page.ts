import groupBy from "lodash/groupBy";
import partition from "lodash/partition";
import sortBy from "lodash/sortBy";
import uniq from "lodash/uniq";
import { type Block, nameOf, type Row, type Use } from "./blocks";
import { connectionNameOf, HEADINGS, type Layout, relative } from "./layout";
import { code, table } from "./markdown";
import type { Argument, Item, PlainFunction } from "./surface";

/** A connection is used nearly everywhere, and a list of the places would tell nothing. */
const MOST_HOLDERS_LISTED = 20;

/** What a change of each row of a block does, for the uses that agree on that. */
interface Effects {
  /** Such as "On change in Cluster". */
  readonly label: string;
  readonly byRow: readonly string[];
}

/** Writes one file of the reference. Links are relative to it. */
export class Page {
  constructor(
    private readonly file: string,
    private readonly layout: Layout,
    /** The file that describes each resource, function and named block. */
    private readonly files: ReadonlyMap<string, string>,
  ) {}

  ofBlock(owner: Block): string {
    const title = this.layout.titleOf(owner);
    const head = owner.item ? this.headOf(owner.item) : [`# ${title}`];
    const sections = this.layout.sectionsOf(owner).flatMap((block) => {
      const heading = this.layout.nameOf(block) ?? code(this.layout.titleOf(block));
      return [`${owner.item ? "###" : "##"} ${heading}`, ...this.bodyOf(block)];
    });
    return [...head, ...this.bodyOf(owner), ...sections].join("\n\n");
  }

  ofFunction(described: PlainFunction): string {
    return this.introductionOf(described, [code(described.name + described.signature)]).join("\n\n");
  }

  /** Makes a link of each `@link` tag that names something with a page, or a member of that. Any other stays. */
  prose(text: string, members: readonly string[] = []): string {
    return text.replace(/\{@link(?:code|plain)?\s+([\w.]+)[\s|]*([^}]*)\}/g, (tag, target: string, label: string) => {
      const [name = ""] = target.split(".");
      const file = this.files.get(name) ?? this.files.get(name.replace(/(Args|Result|Output)$/, ""));
      const shown = label.trim() || code(target);
      if (file !== undefined) return `[${shown}](${relative(this.file, file)})`;
      return members.includes(name) ? shown : tag;
    });
  }

  private headOf(item: Item): string[] {
    const [outputs, args] = HEADINGS[item.kind];
    const members = [...item.args, ...item.outputs].map(nameOf);
    const rows = item.outputs.map((field) => [
      code(nameOf(field)),
      this.outputTypeOf(field),
      this.prose(field.comment, members),
    ]);
    return [
      ...this.introductionOf(item, [], members),
      `## ${outputs}`,
      table(["Field", "Type", "Description"], rows),
      `## ${args}`,
    ];
  }

  private introductionOf(
    described: Item | PlainFunction,
    before: readonly string[],
    members?: readonly string[],
  ): string[] {
    const { name, comment, example } = described;
    return [`# ${name}`, ...before, this.prose(comment, members), ...(example ? [`\`\`\`ts\n${example}\n\`\`\``] : [])];
  }

  private bodyOf(block: Block): string[] {
    // An effect that is the same in every row is said once. The arguments of a resource always have their column.
    const [uniform, varied] = partition(effectsOf(block), ({ byRow }) => !block.item && uniq(byRow).length === 1);
    const members = block.rows.map(({ field }) => nameOf(field));
    const rows = block.rows.map((row, index) => {
      const [description = "", byDefault = ""] = this.prose(row.field.comment, members).split(/\s*\bDefault: /);
      return [
        code(nameOf(row.field)),
        this.typeOf(row),
        row.field.isRequired ? "required" : byDefault.replace(/\.$/, ""),
        description,
        ...varied.map(({ byRow }) => byRow[index] ?? ""),
      ];
    });
    const head = ["Field", "Type", "Default", "Description", ...varied.map(({ label }) => label)];
    const sentences = uniform.map(
      ({ label, byRow }) => `${uniform.length > 1 ? "- " : ""}${label}: ${byRow[0] ?? ""}.`,
    );
    return [
      this.holdersOf(block),
      this.baseOf(block),
      rows.length > 0 ? table(head, rows) : "",
      sentences.join("\n"),
    ].filter(Boolean);
  }

  private holdersOf(block: Block): string {
    if (block.item || !this.layout.nameOf(block) || block.holders.length > MOST_HOLDERS_LISTED) return "";
    const links = block.holders.map((holder) => this.linkTo(holder.block, this.layout.fullPathOf(holder)));
    return `Used in ${links.join(", ")}.`;
  }

  private baseOf({ base, rows }: Block): string {
    if (!base) return "";
    const inherited = (block?: Block): Row[] => (block ? [...inherited(block.base), ...block.rows] : []);
    const names = inherited(base).map(({ field }) => nameOf(field));
    const link = this.linkTo(base, this.layout.titleOf(base));
    return `It takes every field of ${link}: ${names.sort().map(code).join(", ")}.${rows.length > 0 ? "\n\nIt also takes:" : ""}`;
  }

  private linkTo(block: Block, text: string): string {
    return `[${code(text)}](${this.layout.addressOf(block, this.file)})`;
  }

  /** Each alternative that is a block or a resource is a link. */
  private typeOf({ field, block }: Row): string {
    const linked = (type: string): string | undefined => {
      const words = type.replace(/"[^"]*"/g, "");
      if (block && /\bobject\b/.test(words))
        return this.linkTo(block, type.replace(/\bobject\b/, this.layout.nameOf(block) ?? "object"));
      const resource = field.resources?.find((name) => words.replace("[]", "") === name);
      const file = resource === undefined ? undefined : this.files.get(resource);
      return file && `[${code(type)}](${relative(this.file, file)})`;
    };
    const type = withResources(field);
    const entries = /^\(([^()]*)\)\[\]$/.exec(type)?.[1];
    // A bar inside brackets belongs to the alternative around it.
    const alternatives = (entries ?? type).split(/ \| (?![^<(]*[>)])/);
    if (!alternatives.some(linked)) return code(type);
    return (entries ? "a list of " : "") + alternatives.map((each) => linked(each) ?? code(each)).join(" | ");
  }

  private outputTypeOf(field: Argument): string {
    if (field.signature !== undefined) return code(field.signature);
    const connection = connectionNameOf(field.fields) ?? "";
    const file = this.files.get(connection);
    if (file !== undefined) return `[${code(connection)}](${relative(this.file, file)})`;
    if (field.fields.length === 0) return code(field.type);
    return code(field.type.replace("object", `{ ${field.fields.map(nameOf).join(", ")} }`));
  }
}

/** A type that names a parent class, such as `Workspace`, gets the resources that the argument takes in its place. */
function withResources({ type, resources = [] }: Argument): string {
  const unnamed = resources.filter((name) => !new RegExp(`\\b${name}\\b`).test(type));
  if (unnamed.length === 0) return type;
  return type.replace(/\b([A-Z]\w*)(\[\])?(?![\w<"])/g, (written, name: string, list?: string) => {
    if (resources.includes(name)) return written;
    // A resource of another package is taken too, where the type allows one.
    const names = [...unnamed, ...(name === "CustomResource" ? [name] : [])].join(" | ");
    return list ? `(${names})[]` : names;
  });
}

function effectsOf({ rows, uses }: Block): Effects[] {
  const byRow = ({ fields }: Use): string[] =>
    rows.map(({ field }) => fields.find((each) => nameOf(each) === nameOf(field))?.effect ?? "");
  const telling = uses.filter((use) => byRow(use).some(Boolean));
  const groups = Object.values(groupBy(sortBy(telling, "item.name"), (use) => JSON.stringify(byRow(use))));
  return groups.map((group) => {
    // A resource whose uses differ among themselves is named with the path of each.
    const users = group.map(({ item, path }) =>
      uses.every((use) => use.item !== item || group.includes(use)) ? item.name : code([item.name, ...path].join(".")),
    );
    return {
      label: group.length === uses.length ? "On change" : `On change in ${uniq(users).join(", ")}`,
      byRow: group.slice(0, 1).flatMap(byRow),
    };
  });
}
