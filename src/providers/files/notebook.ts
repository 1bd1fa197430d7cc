import { isUtf8 } from "node:buffer";
import attempt from "lodash/attempt";
import { z } from "zod";
import { notebookDefinition } from "../../resources/files/notebook";
import { contentOf } from "./content";
import { uploaded } from "./uploaded";

const MAX_MIB = 10;

/** The service adds this line to source that lacks it. */
const HEADER = /^(#|--|\/\/) Databricks notebook source(\n|$)/;

const Jupyter = z.object({
  cells: z.array(z.object({ cell_type: z.string(), source: z.union([z.string(), z.array(z.string())]) })),
});

export const notebook = uploaded({
  definition: notebookDefinition,
  type: "NOTEBOOK",

  async content(args) {
    const field = args.source === undefined ? "content" : "source";
    const bytes = Buffer.from(await (await contentOf(args, MAX_MIB)).arrayBuffer());
    if (!isUtf8(bytes)) throw new Error(`${field} is not UTF-8 text. Save it in that encoding.`);
    // Checkouts on Windows and elsewhere come to one hash, and no byte-order mark hides the header from the service.
    const text = withPlainLines(new TextDecoder().decode(bytes));
    if (args.format === "JUPYTER" && !cellsOf(text))
      throw new Error(
        `${field} is not a Jupyter notebook, which is JSON with a list of cells. Check the file and format.`,
      );
    return new Blob([text]);
  },

  form: ({ format = "SOURCE", language }) => ({ format, language }),

  async essence(content, { format }) {
    const text = withPlainLines(await content.text());
    const cells = format === "JUPYTER" ? cellsOf(text) : undefined;
    return new Blob([cells ? JSON.stringify(cells) : text.replace(HEADER, "").trimEnd()]);
  },
});

function withPlainLines(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

/** The kind and the text of each cell. Results and metadata change with every run. */
function cellsOf(text: string): string[][] | undefined {
  return Jupyter.safeParse(attempt((): unknown => JSON.parse(text))).data?.cells.map(({ cell_type, source }) => [
    cell_type,
    withPlainLines([source].flat().join("")).trimEnd(),
  ]);
}
