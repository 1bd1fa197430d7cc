// A manifest lists a folder's files, one to a line: `<hash> <file|notebook> <name>`. It is a stored format. It is one
// string because the engine takes far longer over a map with thousands of keys.
import { posix } from "node:path";
import { listed } from "../../core";

const NAMES_SHOWN = 5;

export interface FolderFile {
  /** The path from the local folder, with `/` between its steps, in Unicode's composed form. */
  readonly name: string;
  /** The path from the folder in the workspace, where a notebook has no extension. */
  readonly target: string;
  readonly isNotebook: boolean;
  readonly hash: string;
}

export function folderFile(name: string, isNotebook: boolean, hash: string): FolderFile {
  const target = isNotebook ? name.slice(0, -posix.extname(name).length) : name;
  return { name, target, isNotebook, hash };
}

export function formatManifest(files: readonly FolderFile[]): string {
  return files.map(({ hash, isNotebook, name }) => `${hash} ${isNotebook ? "notebook" : "file"} ${name}`).join("\n");
}

export function parseManifest(manifest: string | undefined): FolderFile[] {
  return linesOf(manifest).map((line) => {
    const [hash = "", kind, ...name] = line.split(" ");
    return folderFile(name.join(" "), kind === "notebook", hash);
  });
}

export function linesOf(text: string | undefined): string[] {
  return text ? text.split("\n") : [];
}

/** The directories that some relative paths lie in, each before those inside it. */
export function directoriesOf(names: readonly string[]): string[] {
  const directories = new Set<string>();
  for (const name of names) {
    for (let end = name.indexOf("/"); end >= 0; end = name.indexOf("/", end + 1)) directories.add(name.slice(0, end));
  }
  return [...directories];
}

/** The first few of some names, for a message. */
export function firstFew(names: readonly string[]): string {
  const shown = names.slice(0, NAMES_SHOWN).map((name) => JSON.stringify(name));
  const more = names.length - shown.length;
  return listed(more > 0 ? [...shown, `${more.toLocaleString("en")} more`] : shown);
}

/** Such as `2 files ("a.py" and "b.py")`. */
export function counted(names: readonly string[]): string {
  return `${names.length.toLocaleString("en")} ${names.length === 1 ? "file" : "files"} (${firstFew(names)})`;
}

/** What a deploy does to get from one manifest to another, in words. */
export function describeChanges(from: string | undefined, to: string | undefined): string | undefined {
  const before = new Map(parseManifest(from).map(({ name, hash }) => [name, hash]));
  const after = new Map(parseManifest(to).map(({ name, hash }) => [name, hash]));
  const names = {
    adds: [...after.keys()].filter((name) => !before.has(name)),
    changes: [...after.keys()].filter((name) => before.has(name) && before.get(name) !== after.get(name)),
    removes: [...before.keys()].filter((name) => !after.has(name)),
  };
  const parts = Object.entries(names).flatMap(([verb, some]) => (some.length > 0 ? `${verb} ${counted(some)}` : []));
  return parts.length > 0 ? `${listed(parts)}.` : undefined;
}
