// The files that make an exported program a Pulumi project.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, relative, resolve } from "node:path";
import { dump } from "js-yaml";
import { attempt, get } from "lodash";
import { looksSecret } from "../credential-text";
import { manifest } from "../manifest";

const SDK = "@pulumi/pulumi";
const MAX_NAME_LENGTH = 100;

/** The query of a download address is usually its signature or token. */
const URL_WITH_QUERY = /:\/\/[^#]*\?/;
const LOCAL_PATH = /^(?:(file:|link:)(?!~)|(?=\.\.?\/))(.*)/s;

const COMPILER_OPTIONS = { target: "es2022", module: "nodenext", moduleResolution: "nodenext", strict: true };

/** Every project has these, so a folder that holds one is refused before any call is made. */
export const PROJECT_FILES = ["Pulumi.yaml", "package.json", "tsconfig.json", "index.ts"];

export interface Project {
  readonly files: ReadonlyMap<string, string>;
  /** The command that installs what it needs. */
  readonly install: string;
}

export function projectIn(folder: string): Project {
  const words =
    basename(resolve(folder))
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  const name = words.join("-").slice(0, MAX_NAME_LENGTH) || "databricks";
  const source = sourceOfLibrary(folder);
  // The newest SDK may need a newer Node than this machine has, and the one that is running is known to fit.
  const sdk = createRequire(__filename)(`${SDK}/package.json`) as { version: string };
  const packageJson = {
    name,
    private: true,
    main: "index.ts",
    dependencies: { [SDK]: sdk.version, [manifest.name]: source },
    devDependencies: { "@types/node": "^20", typescript: "^5" },
  };
  const json = (value: object): string => `${JSON.stringify(value, undefined, 2)}\n`;
  return {
    files: new Map([
      ["Pulumi.yaml", dump({ name, runtime: "nodejs" })],
      ["package.json", json(packageJson)],
      ["tsconfig.json", json({ compilerOptions: COMPILER_OPTIONS })],
    ]),
    install: source === undefined ? `npm install <the tarball or git URL of ${manifest.name}>` : "npm install",
  };
}

/**
 * Where the project in the working directory gets this library, as seen from `folder`. A bare version is never made up,
 * as a registry could answer that with a stranger's package. Nor is a URL with a credential in it copied.
 */
function sourceOfLibrary(folder: string): string | undefined {
  const current = attempt((): unknown => JSON.parse(readFileSync("package.json", "utf8")));
  const source: unknown =
    get(current, ["dependencies", manifest.name]) ?? get(current, ["devDependencies", manifest.name]);
  if (typeof source !== "string" || looksSecret("", source) || URL_WITH_QUERY.test(source)) return undefined;
  const [, protocol = "file:", path] = LOCAL_PATH.exec(source) ?? [];
  return path === undefined ? source : protocol + relative(folder, path).replaceAll("\\", "/");
}
