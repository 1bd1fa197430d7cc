// Decides where each block stands, and under what title. A block that several pages use has a page of its own, and so
// has a long one. Any other is a section of the one page that uses it. A block with one holder is titled by its path.
import { posix } from "node:path";
import memoize from "lodash/memoize";
import uniq from "lodash/uniq";
import upperFirst from "lodash/upperFirst";
import { type Block, type Holder, nameOf } from "./blocks";
import { anchorsOf } from "./markdown";
import type { Argument } from "./surface";

/** A block with this many fields would bury the rest of a page. */
const FIELDS_FOR_A_PAGE = 25;

/** The headings that come before the sections of a page. A section of the same name gets a numbered anchor. */
export const HEADINGS = { resource: ["Outputs", "Arguments"], function: ["Result", "Arguments"] } as const;

export class Layout {
  private readonly names = new Map<Block, string>();

  /** The block that heads the page on which this one stands. */
  readonly ownerOf: (block: Block) => Block = memoize((block: Block) => {
    const [owner, ...others] = uniq(block.holders.map((holder) => this.ownerOf(holder.block)));
    return owner && others.length === 0 && block.rows.length < FIELDS_FOR_A_PAGE ? owner : block;
  });

  /** The blocks below the head of a page, in the order in which its tables mention them. */
  readonly sectionsOf: (owner: Block) => Block[] = memoize((owner: Block) => {
    const below = ({ base, rows }: Block): Block[] =>
      [base, ...rows.map(({ block }) => block)].flatMap((block) =>
        block && this.ownerOf(block) === owner ? [block, ...below(block)] : [],
      );
    return uniq(below(owner));
  });

  constructor(readonly blocks: readonly Block[]) {
    for (const block of blocks) if (block.item) this.names.set(block, block.item.name);
    const isNamed = (block: Block): boolean => block.holders.length > 1 || this.ownerOf(block) === block;
    for (const block of blocks.filter((each) => !each.item && isNamed(each))) {
      // Some file systems ignore case.
      const taken = [...this.names.values()].map((name) => name.toLowerCase());
      const wanted = namesFor(block);
      const free = wanted.find((name) => !taken.includes(name.toLowerCase()));
      this.names.set(block, free ?? `${wanted[0] ?? ""}${this.names.size}`);
    }
  }

  /** A block has a name if it has a page or several holders. */
  nameOf(block: Block): string | undefined {
    return this.names.get(block);
  }

  titleOf(block: Block): string {
    const [holder] = block.holders;
    const name = this.nameOf(block);
    if (name !== undefined || !holder?.field) return name ?? "";
    return this.ownerOf(holder.block) === holder.block
      ? nameOf(holder.field)
      : `${this.titleOf(holder.block)}.${nameOf(holder.field)}`;
  }

  /** Names a holder for a reader of any page, as in `Job.tasks`. */
  fullPathOf(holder: Holder): string {
    const [above] = holder.block.holders;
    const start = this.nameOf(holder.block) ?? (above ? this.fullPathOf(above) : "");
    return holder.field ? `${start}.${nameOf(holder.field)}` : start;
  }

  fileOf(block: Block): string {
    const owner = this.ownerOf(block);
    return `${owner.item ? "" : "blocks/"}${this.titleOf(owner)}.md`;
  }

  /** Where a link on the given page finds a block. */
  addressOf(block: Block, from: string): string {
    const [owner, file] = [this.ownerOf(block), this.fileOf(block)];
    if (owner === block && !owner.item && file !== from) return relative(from, file);
    const sections = this.sectionsOf(owner);
    const before = [this.titleOf(owner), ...(owner.item ? HEADINGS[owner.item.kind] : [])];
    const anchors = anchorsOf([...before, ...sections.map((section) => this.titleOf(section))]);
    // The table of the page's owner follows the last heading before the sections.
    const anchor = anchors[before.length + [owner, ...sections].indexOf(block) - 1] ?? "";
    return `${file === from ? "" : relative(from, file)}#${anchor}`;
  }
}

export function relative(from: string, file: string): string {
  return posix.relative(posix.dirname(from), file);
}

/** The name of the type of a connection, which is known by its fields. */
export function connectionNameOf(fields: readonly Argument[]): string | undefined {
  const names = fields.map(nameOf);
  if (!names.includes("auth") || !names.includes("host")) return undefined;
  return names.includes("workspaceId") ? "WorkspaceConnection" : "AccountConnection";
}

/** Names for a block, the best first. One field of one resource names it well. Otherwise the source's name is better. */
function namesFor({ rows, holders, uses }: Block): string[] {
  const fields = holders.flatMap(({ field }) => field ?? []);
  const byField = uniq(fields.map((field) => upperFirst(singularOf(field))));
  const bySchema = fields.flatMap(({ schemaName }) =>
    schemaName ? [upperFirst(schemaName.replace(/Schema$/, ""))] : [],
  );
  const isOfOneField = byField.length === 1 && uniq(uses.map(({ item }) => item)).length === 1;
  const plain = isOfOneField ? [...byField, ...bySchema] : [...bySchema, ...byField];
  const prefixes = uses.slice(0, 1).flatMap(({ item, path }) => [...path.slice(-2, -1).map(upperFirst), item.name]);
  const connection = connectionNameOf(rows.map(({ field }) => field));
  return [
    ...(connection ? [connection] : []),
    ...plain,
    ...prefixes.flatMap((prefix) => plain.map((name) => prefix + name)),
  ];
}

function singularOf(field: Argument): string {
  return field.type.endsWith("[]") ? nameOf(field).replace(/ies$/, "y").replace(/s$/, "") : nameOf(field);
}
