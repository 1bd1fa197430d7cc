export { UNKNOWN } from "../../src/diff/index.js";
export type { ResourceOptions } from "./registration.js";
export type { Declare, Declared } from "./run.js";
export { secret } from "./secrets.js";
export { emulated } from "./service.js";
export { DirectStack, type Options, type Program, type Result } from "./stack.js";
