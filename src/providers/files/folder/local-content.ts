import { openAsBlob } from "node:fs";
import { open } from "node:fs/promises";
import { posix } from "node:path";
import { type FolderFile, folderFile } from "../../../resources/files/folder/manifest";
import { LANGUAGES } from "../../../resources/files/notebook";
import { messageOf } from "../../lifecycle/failure";
import { hashOf, MIB } from "../content";
import { essenceOf, notebookText } from "../notebook-text";
import { type LocalFile, unfit } from "./selection";

/** 128 bits of a SHA-256 tell contents apart, in half the state. */
const HASH_LENGTH = 32;

const COMMENTS: Readonly<Record<string, string>> = { PYTHON: "#", R: "#", SQL: "--", SCALA: "//" };

export interface Form {
  readonly format: "RAW" | "SOURCE" | "JUPYTER";
  readonly language?: string;
}

/** How a file is sent. `AUTO` would leave the choice to the service, which also unpacks archives. */
export function formOf({ name, isNotebook }: Pick<FolderFile, "name" | "isNotebook">): Form {
  if (!isNotebook) return { format: "RAW" };
  const language = LANGUAGES[extensionOf(name)];
  return language ? { format: "SOURCE", language } : { format: "JUPYTER" };
}

/** A local file as the manifest lists it, with what is uploaded for it. */
export async function load({ name, location }: LocalFile): Promise<{ file: FolderFile; content: Blob }> {
  const raw = await readContent(location).catch((error: unknown) => {
    throw unfit(name, `cannot be read (${messageOf(error)})`, "Fix that");
  });
  if (!(await isNotebook(name, raw))) return { file: folderFile(name, false, await shortHash(raw)), content: raw };
  const { format, language = format } = formOf({ name, isNotebook: true });
  const text = await notebookText(raw, format, `${JSON.stringify(name)} in source`);
  return { file: folderFile(name, true, await shortHash(`${language}\n${text}`)), content: new Blob([text]) };
}

/** A hash that is the same for what was uploaded and for a download of it, unless someone has edited it. */
export async function fingerprintOf(content: Blob, { format, language }: Form): Promise<string> {
  if (format === "RAW") return shortHash(content);
  const lines = (await content.text()).split("\n").map((line) => line.trimEnd());
  return shortHash(`${format === "SOURCE" ? language : format}\n${essenceOf(lines.join("\n"), format)}`);
}

/** A small file is read at once, which is several times faster. A large one is streamed as it is hashed or sent. */
async function readContent(location: string): Promise<Blob> {
  const handle = await open(location);
  try {
    return (await handle.stat()).size > MIB ? await openAsBlob(location) : new Blob([await handle.readFile()]);
  } finally {
    await handle.close();
  }
}

/** As in bundles: a Jupyter file, or source whose first line is the header of its language. */
async function isNotebook(name: string, content: Blob): Promise<boolean> {
  const comment = COMMENTS[LANGUAGES[extensionOf(name)] ?? ""];
  if (comment === undefined) return extensionOf(name) === ".ipynb";
  const [firstLine = ""] = (await content.slice(0, 64).text()).split("\n");
  return firstLine.trimEnd() === `${comment} Databricks notebook source`;
}

function extensionOf(name: string): string {
  return posix.extname(name).toLowerCase();
}

async function shortHash(content: Blob | string): Promise<string> {
  const isSmall = content instanceof Blob && content.size <= MIB;
  return (await hashOf(isSmall ? Buffer.from(await content.arrayBuffer()) : content)).slice(0, HASH_LENGTH);
}
