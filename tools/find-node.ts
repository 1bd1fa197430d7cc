import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { cacheFolder, publish } from "./pulumi/cache.js";
import { runCommand } from "./pulumi/command.js";

const EXECUTABLE = process.platform === "win32" ? "node.exe" : "node";

/** The path of a Node.js of this major version: one on `PATH`, else conda-forge's, which is fetched once. */
export function findNode(major: number, env: NodeJS.ProcessEnv = process.env): string {
  const installed = (env.PATH ?? "")
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => join(folder, EXECUTABLE))
    .find((path) => existsSync(path) && runCommand(path, ["--version"], { env }).startsWith(`v${major}.`));
  if (installed) return installed;

  const fetched = join(cacheFolder(env), `node-${major}`);
  try {
    if (!existsSync(fetched)) publish(fetched, (draft) => fetchNode(major, join(draft, "node"), env));
  } catch (error) {
    throw new Error(
      `Node.js ${major} is not on PATH, and could not be fetched: ${(error as Error).message}. ` +
        "Add its folder to the end of PATH, or install micromamba.",
      { cause: error },
    );
  }
  return join(fetched, "bin", EXECUTABLE);
}

function fetchNode(major: number, prefix: string, env: NodeJS.ProcessEnv): string {
  const args = ["create", "--yes", `--prefix=${prefix}`, "--override-channels", "--channel=conda-forge"];
  runCommand("micromamba", [...args, `nodejs=${major}`], { env });
  return prefix;
}
