import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { publish } from "./cache.js";

const SOURCES = join(__dirname, "launchers");

/** Puts the launchers beside a CLI built from source, and renews those that differ from this checkout's. */
export function installLaunchers(bin: string): void {
  // The launchers have no extension, so a package.json further up could make Node take them for ES modules.
  keepCurrent(join(bin, "package.json"), '{ "type": "commonjs" }\n', 0o644);
  for (const source of readdirSync(SOURCES)) {
    keepCurrent(join(bin, basename(source, ".js")), readFileSync(join(SOURCES, source), "utf8"), 0o755);
  }
}

function keepCurrent(path: string, text: string, mode: number): void {
  if (existsSync(path) && readFileSync(path, "utf8") === text) return;
  publish(path, (draft) => {
    const file = join(draft, "file");
    writeFileSync(file, text, { mode });
    return file;
  });
}
