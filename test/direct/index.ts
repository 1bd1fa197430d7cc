export { UNKNOWN } from "../../src/diff/index.js";
export type { Declare, Declared, ResourceOptions } from "./run.js";
export { secret } from "./secrets.js";
export { emulated } from "./service.js";
export { DirectStack, type Options, type Program, type Result } from "./stack.js";
