import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { temporaryFolder } from "../engine/folders.js";
import { installClients, pythonIn } from "./clients/install.js";

const clients = installClients();

/** Runs Python with these variables alone and an empty home, so that a client can find no other host or credential. */
export async function python(args: readonly string[], env: object = {}): Promise<string> {
  const options = { cwd: join(__dirname, "python"), env: { HOME: temporaryFolder(), ...env }, maxBuffer: Infinity };
  try {
    return (await promisify(execFile)(pythonIn(clients), ["-B", ...args], options)).stdout;
  } catch (error) {
    throw new Error(`${(error as Error).message}\n${(error as { stdout?: string }).stdout}`);
  }
}

/** The path of a file of `@azure/arm-databricks`. */
export function azureFile(name: string): string {
  return join(clients, "node_modules/@azure/arm-databricks/dist/commonjs", name);
}

/** A module of `@azure/arm-databricks`. */
export function azure(module = "index.js") {
  return jest.requireActual(azureFile(module));
}
