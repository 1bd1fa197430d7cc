export { type Change, changesBetween } from "./changes";
export { assign, type Assignment, valueAt } from "./edits";
export { digest, isSame } from "./equality";
export * from "./json";
export { formatPath, isWithin, parsePath, type Path } from "./path";
export * from "./plan";
export * from "./reconcile";
export * from "./rules";
export * from "./sameness";
