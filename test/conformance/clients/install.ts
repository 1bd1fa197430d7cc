import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder, publish } from "../../../tools/pulumi/cache.js";
import { runCommand } from "../../../tools/pulumi/command.js";

const PINS = ["requirements.txt", "package.json", "package-lock.json"];

/** Gives the folder of the vendors' clients, and installs them there first if these versions are new to this machine. */
export function installClients(): string {
  const { env } = process;
  const python = env.PYTHON || "python3";
  const digest = createHash("sha256").update(runCommand(python, ["-c", "import sys; print(sys.version)"], { env }));
  for (const name of PINS) digest.update(readFileSync(join(__dirname, name)));
  const target = join(cacheFolder(env), `clients-${digest.digest("hex").slice(0, 12)}`);
  if (existsSync(target)) return target;

  process.stderr.write(`Installing the vendors' clients, once, into ${target}.\n`);
  publish(target, (draft) => {
    const cwd = join(draft, "clients");
    mkdirSync(cwd);
    for (const name of PINS) copyFileSync(join(__dirname, name), join(cwd, name));
    runCommand(python, ["-m", "venv", "venv"], { env, cwd });
    runCommand(pythonIn(cwd), ["-m", "pip", "install", "--requirement", "requirements.txt"], { env, cwd });
    runCommand("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], { env, cwd });
    return cwd;
  });
  return target;
}

export function pythonIn(folder: string): string {
  return join(folder, "venv", "bin", "python");
}
