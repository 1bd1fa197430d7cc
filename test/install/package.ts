import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import execa from "execa";
import { CHECKOUT, temporaryFolder } from "../engine/index.js";

export const manifest = JSON.parse(readFileSync(join(CHECKOUT, "package.json"), "utf8"));

/** What `npm pack` makes of the checkout as it is built now. Gives the tarball's path. */
export async function pack(version: string = manifest.version): Promise<string> {
  const cwd = copyOfCheckout();
  // npm 10 runs `prepare` even with --ignore-scripts, and the copy has no compiler.
  const { prepare, ...scripts } = manifest.scripts;
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ ...manifest, version, scripts }));
  await execa("npm", ["pack"], { cwd });
  return join(cwd, `${manifest.name}-${version}.tgz`);
}

/** The URL of a commit that holds the checkout's files, committed or not, and so no build. */
export async function gitUrl(): Promise<string> {
  const cwd = copyOfCheckout();
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "--message=test"]]) {
    await execa("git", args, { cwd });
  }
  const { stdout: commit } = await execa("git", ["rev-parse", "HEAD"], { cwd });
  return `git+${pathToFileURL(cwd).href}#${commit}`;
}

function copyOfCheckout(): string {
  const copy = temporaryFolder();
  for (const name of readdirSync(CHECKOUT).filter((entry) => ![".git", "node_modules"].includes(entry))) {
    cpSync(join(CHECKOUT, name), join(copy, name), { recursive: true });
  }
  return copy;
}
