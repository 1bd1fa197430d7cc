// An entry point with kinds of types that the package may come to export. Read by declarations.install.ts.
import * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import type { Json } from "../../src/diff/index.js";
import type { Inputs, Outputs } from "../../src/resources/core/types.js";

const range = z.strictObject({
  /** The lowest value. */
  from: z.number().nullable(),
});

const filter = z.strictObject({
  "odd-name": z.tuple([z.string(), z.number().optional()]),
  inner: range,
  outer: range,
  get not() {
    return filter.optional();
  },
  get anyOf() {
    return z.array(filter).optional();
  },
});

type Declaration = { filter: z.infer<typeof filter> };

export type SearchArgs = Inputs<Declaration>;
export type SearchOutputs = Outputs<Declaration>;

export class Search extends pulumi.CustomResource {
  static readonly limit: number = 10;
}

export const DEFAULTS = { sizes: [1, 2], since: new Date() } as const;

export function parse(text: string): Json;
export function parse(...texts: string[]): Json[];
export function parse(...texts: string[]): Json {
  return texts;
}
