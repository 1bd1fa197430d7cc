import _ from "lodash";
import { z } from "zod";
import { invalidParameter } from "../kernel/reply";

const COMMENTS = { PYTHON: "#", R: "#", SQL: "--", SCALA: "//" };

export type Language = keyof typeof COMMENTS;
export const LANGUAGES = Object.keys(COMMENTS) as Language[];

/** A notebook is kept as cells, so that an export is never quite the file that was imported. */
export interface Notebook {
  readonly language: Language;
  readonly cells: readonly { readonly type: string; readonly text: string }[];
  /** How often it has been run in the workspace. A Jupyter export shows the results. */
  runs: number;
}

const Jupyter = z.object({
  cells: z.array(z.object({ cell_type: z.string(), source: z.union([z.string(), z.array(z.string())]) })),
});

const headerOf = (language: Language): string => `${COMMENTS[language]} Databricks notebook source`;
const dividerOf = (language: Language): string => `\n\n${COMMENTS[language]} COMMAND ----------\n\n`;

const EXTENSIONS: Record<Language, string> = { PYTHON: "py", R: "r", SQL: "sql", SCALA: "scala" };

/** The language of a file that is a notebook's source, by its extension and its first line. */
export function languageOf(extension: string, bytes: Buffer): Language | undefined {
  const language = LANGUAGES.find((each) => EXTENSIONS[each] === extension.toLowerCase());
  return language && bytes.toString("utf8", 0, 64).startsWith(headerOf(language)) ? language : undefined;
}

export function fromSource(source: string, language: Language, tidy: boolean): Notebook {
  const lines = tidy ? source.split("\n").map((line) => line.trimEnd()) : source.split("\n");
  if (lines[0]?.trimEnd() === headerOf(language)) lines.shift();
  if (tidy && lines.at(-1) === "") lines.pop();
  const cells = lines.join("\n").split(dividerOf(language));
  return { language, cells: cells.map((text) => ({ type: "code", text })), runs: 0 };
}

export function toSource({ language, cells }: Notebook): string {
  const magic = (text: string): string => `%md\n${text}`.replace(/^/gm, `${COMMENTS[language]} MAGIC `);
  const texts = cells.map(({ type, text }) => (type === "markdown" ? magic(text) : text));
  return `${headerOf(language)}\n${texts.join(dividerOf(language))}`;
}

export function fromJupyter(json: string): Notebook {
  const parsed = Jupyter.safeParse(_.attempt((): unknown => JSON.parse(json)));
  if (!parsed.success) throw invalidParameter("The file is not a valid Jupyter notebook.");
  const cells = parsed.data.cells.map(({ cell_type, source }) => ({ type: cell_type, text: [source].flat().join("") }));
  return { language: "PYTHON", cells, runs: 0 };
}

export function toJupyter({ language, cells, runs }: Notebook): string {
  const outputs = runs > 0 ? [{ output_type: "stream", name: "stdout", text: [`run ${runs}\n`] }] : [];
  const exported = cells.map(({ type, text }) => ({
    cell_type: type,
    metadata: { "application/vnd.databricks.v1+cell": { showTitle: false, title: "" } },
    source: text.split(/(?<=\n)/),
    ...(type === "code" && { execution_count: runs, outputs }),
  }));
  const metadata = { "application/vnd.databricks.v1+notebook": { language: language.toLowerCase(), widgets: {} } };
  return JSON.stringify({ cells: exported, metadata, nbformat: 4, nbformat_minor: 0 }, undefined, 1);
}
