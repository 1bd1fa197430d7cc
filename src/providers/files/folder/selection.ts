import type { Dirent } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { join, resolve, sep } from "node:path";
import type { Ignore } from "ignore";
import { sortBy, takeWhile } from "lodash";
import type { FolderDeclaration } from "../../../resources/files/folder/folder";
import { messageOf } from "../../lifecycle/failure";
import { Gitignores, matcherOf } from "./gitignore";

/** This library's own limit. Each file takes a call to upload, and a line in state. */
export const MAX_FILES = 10_000;

export interface LocalFile {
  /** As the manifest has it. */
  readonly name: string;
  /** Where it is on disk, which may spell the name in another Unicode form. */
  readonly location: string;
}

type Selection = Pick<FolderDeclaration, "source" | "include" | "exclude">;

interface Directory {
  /** The path from the source, which ends in a slash unless it is empty. */
  readonly prefix: string;
  /** The real path of the directory, and then those of the directories through which it was reached. */
  readonly locations: readonly [string, ...string[]];
  /** Absent where git ignores the whole directory. */
  readonly gitignores: Gitignores | undefined;
}

/** The files that a folder uploads, in order of name. */
export async function selectFiles(selection: Selection): Promise<LocalFile[]> {
  const root = await realpath(resolve(selection.source)).catch((error: unknown) => {
    throw new Error(`source cannot be read (${messageOf(error)}). A relative path starts in the project's folder.`);
  });
  if (!(await stat(root)).isDirectory())
    throw new Error(`source is not a folder (${root}). For one file, declare a WorkspaceFile or a Notebook.`);
  const walk = new Walk(root, selection);
  await walk.read({ prefix: "", locations: [root], gitignores: await Gitignores.at(root) });
  if (walk.files.length === 0) {
    throw new Error(
      `source has no file to upload (${root}). Check the path and exclude. To upload what .gitignore names, list it in include.`,
    );
  }
  return sortBy(walk.files, "name");
}

class Walk {
  readonly files: LocalFile[] = [];
  private readonly includes: readonly string[];
  private readonly included: Ignore;
  private readonly excluded: Ignore;

  constructor(
    private readonly root: string,
    { include = [], exclude = [] }: Selection,
  ) {
    this.includes = include.map(anchored);
    this.included = matcherOf(this.includes);
    this.excluded = matcherOf(exclude.map(anchored));
  }

  async read(directory: Directory): Promise<void> {
    const entries = await readdir(directory.locations[0], { withFileTypes: true }).catch((error: unknown) => {
      throw unfit(directory.prefix || ".", `cannot be read (${messageOf(error)})`, "Fix that");
    });
    for (const entry of entries) if (entry.name !== ".git") await this.visit(directory, entry);
  }

  private async visit({ prefix, locations, gitignores }: Directory, entry: Dirent): Promise<void> {
    const step = entry.name.normalize();
    const name = prefix + step;
    const given = join(locations[0], entry.name);
    const kind = entry.isSymbolicLink() ? await stat(given).catch(() => undefined) : entry;
    const slash = kind?.isDirectory() ? "/" : "";
    if (this.excluded.ignores(name + slash)) return;
    const isIgnored = gitignores?.ignores(step + slash) ?? true;
    if (isIgnored && !this.included.ignores(name + slash)) {
      // A virtual environment can hold more files than all the code, so it is searched only if that can find something.
      if (!entry.isDirectory() || !this.includes.some((pattern) => mayMatchIn(pattern, name))) return;
    }

    if (!kind) throw unfit(name, "is a link that leads nowhere", "Fix it");
    const location = entry.isSymbolicLink() ? await realpath(given) : given;
    if (!(location + sep).startsWith(join(this.root, sep)))
      throw unfit(name, `is a link that leaves the folder, to ${location}`, "Put a copy in its place");
    if (kind.isDirectory()) {
      if (locations.includes(location)) throw unfit(name, "is a link to a directory that holds it", "Remove it");
      const below = isIgnored ? undefined : await gitignores?.enter(step, location);
      return this.read({ prefix: `${name}/`, locations: [location, ...locations], gitignores: below });
    }
    if (!kind.isFile()) throw unfit(name, "is not an ordinary file", "Remove it");
    if (/\p{Cc}/u.test(name))
      throw unfit(name, "has a line break or another control character in its name", "Rename it");
    if (this.files.push({ name, location }) > MAX_FILES) {
      throw new Error(
        `source has more than ${MAX_FILES.toLocaleString("en")} files (${this.root}), which is the limit. It was passed ` +
          `in ${JSON.stringify(prefix || "./")}. List what is not code in exclude, or split the folder.`,
      );
    }
  }
}

export function unfit(name: string, fault: string, fix: string): Error {
  return new Error(`${JSON.stringify(name)} in source ${fault}. ${fix}, or list it in exclude.`);
}

/** People write `./dist`, which as a line of `.gitignore` would match nothing. */
function anchored(pattern: string): string {
  return pattern.normalize().replace(/^(!?)\.\//, "$1/");
}

/** Whether a pattern can match anything in a directory. One with no slash before its end matches at any depth. */
function mayMatchIn(pattern: string, directory: string): boolean {
  if (pattern.startsWith("!")) return false;
  if (!pattern.slice(0, -1).includes("/")) return true;
  const literal = takeWhile(pattern.split("/").filter(Boolean), (step) => !/[*?[\\]/.test(step));
  return directory.split("/").every((step, index) => step === (literal[index] ?? step));
}
