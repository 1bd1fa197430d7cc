export type { StoredResource } from "./backend.js";
export type { Config } from "./config.js";
export type { Environment } from "./environment.js";
export type { Step, Steps } from "./events.js";
export { CHECKOUT, temporaryFolder } from "./folders.js";
export type { Program } from "./inline.js";
export { newStack, type OperationOptions, type Result, type Service, type Stack, type StackOptions } from "./stack.js";
