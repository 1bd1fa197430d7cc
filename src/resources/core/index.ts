export * from "./addresses";
export * from "./checks";
export * from "./choices";
export * from "./claims";
export * from "./context";
export * from "./definition";
export { foldPath } from "./extra";
export * from "./fields";
export * from "./identity";
export * from "./known";
export * from "./notes";
export { blocksWith } from "./referred";
export {
  type Conflict,
  type Reference,
  type References,
  refusal,
  resolveReferences,
  resourceArguments,
} from "./references";
export * from "./resource";
export * from "./shapes";
export * from "./soft-rules";
export * from "./suggestions";
export type * from "./types";
export * from "./validation";
export * from "./wire";
