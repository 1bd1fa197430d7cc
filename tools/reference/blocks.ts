// The arguments of all resources and lookups are trees, in which the same block of fields occurs many times. This folds
// them into one graph that has each block once. Two blocks are the same if their fields read the same at every depth.
// What a change does is no part of that, since it depends on the resource: it stays with each use of the block.
import maxBy from "lodash/maxBy";
import memoize from "lodash/memoize";
import sortBy from "lodash/sortBy";
import type { Argument, Item } from "./surface";

/** A block with fewer fields is repeated in one that extends it, as that reads better than a link. */
const SMALLEST_BASE = 6;

export interface Block {
  /** The resource or lookup whose top-level arguments these are. */
  readonly item?: Item;
  /** Its fields, less those of its base. */
  rows: readonly Row[];
  /** A block whose fields it has too, as a cluster has those of a cluster specification. */
  base?: Block;
  /** Every occurrence in the arguments, those of the blocks that extend it included. */
  readonly uses: Use[];
  /** The rows of other blocks that hold it, and the blocks that extend it. */
  readonly holders: Holder[];
}

export interface Row {
  readonly field: Argument;
  readonly block?: Block;
}

export interface Use {
  readonly item: Item;
  readonly path: readonly string[];
  readonly fields: readonly Argument[];
}

export interface Holder {
  readonly block: Block;
  /** Absent where the block is extended. */
  readonly field?: Argument;
}

export function nameOf({ path }: Argument): string {
  return path.at(-1) ?? "";
}

/** Every block, with one for the top level of each item. */
export function blocksOf(items: readonly Item[]): Block[] {
  const blocks = new Map<string | Item, Block>();
  const numbers = new Map<string, number>();
  const keyOf: (field: Argument) => number = memoize((field: Argument) => {
    const { type, resources = [], isRequired, comment, fields } = field;
    const text = JSON.stringify([
      nameOf(field),
      type,
      resources,
      isRequired,
      comment,
      fields.map((each) => keyOf(each)),
    ]);
    if (!numbers.has(text)) numbers.set(text, numbers.size);
    return numbers.get(text) as number;
  });

  const visit = (use: Use): Block => {
    const item = use.path.length === 0 ? use.item : undefined;
    const key = item ?? use.fields.map((field) => keyOf(field)).join();
    const block = blocks.get(key) ?? { item, rows: [], uses: [], holders: [] };
    blocks.set(key, block);
    block.uses.push(use);
    block.rows = use.fields.map((field) => ({
      field,
      block: field.fields.length > 0 ? visit({ item: use.item, path: field.path, fields: field.fields }) : undefined,
    }));
    return block;
  };
  for (const item of items) visit({ item, path: [], fields: item.args });

  const all = [...blocks.values()];
  // The largest go first, so that a base is still whole when it is compared, and passes its uses on to its own base.
  for (const block of sortBy(all, ({ rows, item }) => -rows.length - (item ? 0.5 : 0))) {
    const keys = new Set(block.rows.map(({ field }) => keyOf(field)));
    const isBase = (other: Block): boolean =>
      other !== block &&
      !other.item &&
      !other.base &&
      other.rows.length >= SMALLEST_BASE &&
      other.rows.every(({ field }) => keys.has(keyOf(field)));
    const base = maxBy(all.filter(isBase), ({ rows }) => rows.length);
    if (base) extend(block, base);
  }
  for (const block of all) {
    for (const { field, block: held } of block.rows) held?.holders.push({ block, field });
    block.base?.holders.push({ block });
  }
  return all;
}

function extend(block: Block, base: Block): void {
  const inherited = new Set(base.rows.map(({ field }) => nameOf(field)));
  block.base = base;
  block.rows = block.rows.filter(({ field }) => !inherited.has(nameOf(field)));
  base.uses.push(...block.uses);
}
