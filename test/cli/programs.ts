import { join } from "node:path";
import * as pulumi from "@pulumi/pulumi";
import _ from "lodash";
import ts from "typescript";
import { exportProgram, exportProject } from "../../src/cli/export/export.js";
import type { Selection } from "../../src/cli/export/selection.js";
import { runtimeFor } from "../../src/cli/surroundings.js";
import type { Emulator } from "../../src/emulator/index.js";
import * as library from "../../src/index.js";
import { type Program, secret } from "../direct/index.js";
import { PASSWORD } from "./estate.js";

const CHECKOUT = join(__dirname, "../..");

export async function exported(service: Emulator, selection: Selection = {}, env = {}) {
  const notes: string[] = [];
  const text = await exportProgram(await runtimeOn(service, selection, env), selection, (note) => notes.push(note));
  return { text, notes, keys: keysIn(notes) };
}

export async function exportedTo(folder: string, service: Emulator, selection: Selection = {}) {
  const notes: string[] = [];
  await exportProject(await runtimeOn(service, selection), selection, folder, (note) => notes.push(note));
  return { notes, keys: keysIn(notes) };
}

export const runtimeOn = (service: Emulator, selection: Selection, env = {}) =>
  runtimeFor(selection, 1, {
    ...(selection.account ? service.accountEnv : service.env),
    DATABRICKS_RATE_LIMIT: "1000",
    ...env,
  });

const keysIn = (notes: string[]) =>
  [...notes.join("\n").matchAll(/pulumi config set --secret (\w+)$/gm)].map(([, key]) => key);

/** Runs a program's text, with the real packages unless others are given. */
export function run(text: string, packages: object = { "@pulumi/pulumi": pulumi, "pulumi-plumbline": library }) {
  const { outputText } = ts.transpileModule(text, { compilerOptions: { module: "commonjs", target: "es2022" } });
  new Function("require", "exports", outputText)((name) => packages[name], {});
}

/** The resources that a program declares. A resource given as `x` becomes `xId`, and each secret is `PASSWORD`. */
export function resourcesIn(text: string) {
  const resources = [];
  const plain = (value) => {
    if (Array.isArray(value)) return value.map(plain);
    if (typeof value !== "object" || value.isSecret) return value.isSecret ? secret(PASSWORD) : value;
    const field = ([key, item]) => (resources.includes(item) ? [`${key}Id`, item.id] : [key, plain(item)]);
    return Object.fromEntries(Object.entries(value).map(field));
  };
  const classOf = (_class, type) =>
    function (name, args, options) {
      resources.push({ type, name, args: plain(args), options, id: options.import });
      return resources.at(-1);
    };
  class Config {
    requireSecret = () => ({ isSecret: true });
  }
  run(text, { "@pulumi/pulumi": { Config }, "pulumi-plumbline": _.mapValues(library, classOf) });
  return resources;
}

export const argsOf = (text: string, name: string) =>
  _.omit(_.find(resourcesIn(text), { name }).args, "workspace", "accountId");

/** The same program for a `DirectStack`. */
export function direct(text: string): Program {
  return async (declare) => {
    for (const { type, name, args, options } of resourcesIn(text)) await declare(type, name, args, options);
  };
}

/** What strict `tsc` says of these programs. */
export function typeErrors(...texts: string[]): string[] {
  const files = new Map(texts.map((text, index) => [join(CHECKOUT, `exported${index}.ts`), text]));
  const { options } = ts.convertCompilerOptionsFromJson(
    {
      strict: true,
      noUnusedLocals: true,
      target: "es2022",
      lib: ["es2023"],
      module: "nodenext",
      types: [],
      paths: { "pulumi-plumbline": [join(CHECKOUT, "src/index.ts")] },
    },
    CHECKOUT,
  );
  const host = ts.createCompilerHost(options);
  host.readFile = (file) => files.get(file) ?? ts.sys.readFile(file);
  const program = ts.createProgram([...files.keys()], options, host);
  return [...files.keys()]
    .map((file) => program.getSourceFile(file))
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)])
    .map((diagnostic) => ts.formatDiagnostic(diagnostic, host));
}
