import { isUtf8 } from "node:buffer";
import { attempt } from "lodash";
import { z } from "zod";
import { MIB } from "./content";

/** This library's own limit, as it holds a notebook in memory as text. */
const MAX_MIB = 256;

/** The service adds this line to source that lacks it. */
const HEADER = /^(#|--|\/\/) Databricks notebook source(\n|$)/;

const Jupyter = z.object({
  cells: z.array(z.object({ cell_type: z.string(), source: z.union([z.string(), z.array(z.string())]) })),
});

/** A notebook as it is uploaded. If it is unfit, the error calls it `subject`. */
export async function notebookText(content: Blob, format: string | undefined, subject: string): Promise<string> {
  if (content.size > MAX_MIB * MIB)
    throw new Error(`${subject} is over ${MAX_MIB} MiB. Keep data in a volume, and not in a notebook.`);
  const bytes = Buffer.from(await content.arrayBuffer());
  if (!isUtf8(bytes)) throw new Error(`${subject} is not UTF-8 text. Save it in that encoding.`);
  // Checkouts on Windows and elsewhere come to one hash, and no byte-order mark hides the header from the service.
  const text = withPlainLines(new TextDecoder().decode(bytes));
  if (format === "JUPYTER" && !cellsOf(text))
    throw new Error(
      `${subject} is not a Jupyter notebook, which is JSON with a list of cells. Check the file and format.`,
    );
  return text;
}

/** The part of a notebook that neither an upload nor a run changes. */
export function essenceOf(content: string, format: string | undefined): string {
  const text = withPlainLines(content);
  const cells = format === "JUPYTER" ? cellsOf(text) : undefined;
  return cells ? JSON.stringify(cells) : text.replace(HEADER, "").trimEnd();
}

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
