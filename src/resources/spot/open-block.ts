import { z } from "zod";

/** A block that takes any key of Spot's, and not only those that are typed. Spot judges what it holds. */
export function openBlock<Block extends z.ZodType>(
  block: Block,
): z.ZodUnion<[Block, z.ZodRecord<z.ZodString, z.ZodUnknown>]> {
  return z.union([block, z.record(z.string(), z.unknown())]);
}
