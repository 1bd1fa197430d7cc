import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { range } from "lodash";

/** The patterns of one `.gitignore`, and the path from its directory to the one that is being read. */
interface Level {
  readonly patterns: Ignore;
  readonly steps: readonly string[];
}

/** Patterns in the syntax of `.gitignore`. Case counts on every system, so that all checkouts deploy the same files. */
export function matcherOf(patterns: string | readonly string[]): Ignore {
  const text = [patterns].flat().join("\n").normalize();
  return ignore({ ignoreCase: false, allowRelativePaths: true }).add(text);
}

/** The `.gitignore` files that bear on one directory. */
export class Gitignores {
  private constructor(private readonly levels: readonly Level[]) {}

  /** Those of a folder, and of its parents up to the root of the repository. The folder itself is never left out. */
  static async at(folder: string): Promise<Gitignores> {
    const isNested = !isRepository(folder) && parentsOf(folder).some(isRepository);
    const above = isNested ? await Gitignores.at(dirname(folder)) : new Gitignores([]);
    return above.enter(basename(folder).normalize(), folder);
  }

  /** Those of a directory in this one that is not left out. */
  async enter(name: string, directory: string): Promise<Gitignores> {
    const levels = this.levels.map(({ patterns, steps }) => reopened({ patterns, steps: [...steps, name] }));
    const file = join(directory, ".gitignore");
    const own = existsSync(file) ? [{ patterns: matcherOf(await readFile(file, "utf8")), steps: [] }] : [];
    return new Gitignores([...own, ...levels]);
  }

  /** The nearest file that says anything of an entry decides. The name of a directory ends in a slash. */
  ignores(name: string): boolean {
    const verdicts = this.levels.map(({ patterns, steps }) => patterns.test([...steps, name].join("/")));
    return verdicts.find(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
  }
}

/** A nearer `.gitignore` can take back a directory that this one names. Its files are then judged each by its own name. */
function reopened({ patterns, steps }: Level): Level {
  if (!patterns.ignores(`${steps.join("/")}/`)) return { patterns, steps };
  const exceptions = range(1, steps.length + 1).map((depth) => `!/${"*/".repeat(depth)}`);
  return { patterns: matcherOf([]).add(patterns).add(exceptions), steps };
}

function isRepository(directory: string): boolean {
  return existsSync(join(directory, ".git"));
}

function parentsOf(directory: string): string[] {
  const parent = dirname(directory);
  return parent === directory ? [] : [parent, ...parentsOf(parent)];
}
