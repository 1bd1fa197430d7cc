import type { Emulator } from "../../../src/emulator/index.js";
import { DirectStack, type Program, type Result } from "../../direct/index.js";
import type { LEVELS } from "./levels.js";

export const [DEPLOYER, GRACE] = ["deployer@example.com", "grace@example.com"];

/** Each would end a filter, a path or a query early if it did not stay text. */
export const AWKWARD_NAMES = ['x" or displayName sw "', "back\\slash\\", "a&count=0 +%20#?/..", "データ Ωμέγα 🙂"];

export const nothing: Program = async () => undefined;

export const one =
  (type: string, name: string, args: object = {}, options = {}): Program =>
  (declare) =>
    declare(type, name, args, options);

export const together =
  (...programs: Program[]): Program =>
  (declare) =>
    Promise.all(programs.map((program) => program(declare)));

export async function deployed(service: Emulator, program: Program, settings = {}): Promise<DirectStack> {
  const stack = new DirectStack(service, settings);
  await stack.up(program);
  return stack;
}

/** A new stack at one of the `LEVELS`, the arguments that lead there, and who is there. */
export function stackAt(service: Emulator, { env, at, identities }: (typeof LEVELS)[number]) {
  return { stack: new DirectStack(service, { env: env(service) }), at: at(service), people: identities(service) };
}

/** The operations of each PATCH. */
export const patches = ({ requests }: Result) =>
  requests.filter(({ method }) => method === "PATCH").map(({ body }) => (body as { Operations: object[] }).Operations);

/** Settings that deploy as a user who is not an admin. */
export function signedInAs(service: Emulator, userName: string) {
  service.grantsOn("authorization", "tokens").grant(userName, "CAN_USE");
  return { env: { DATABRICKS_TOKEN: service.addPersonalToken("sign-in", userName).value } };
}

export const methods = ({ writes }: Result) => writes.map((write) => write.split(" ")[0]);
