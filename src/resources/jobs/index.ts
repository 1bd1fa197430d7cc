export { Job, type JobArgs } from "./job";
export type { JobSettings } from "./settings";
export type { Task as JobTask } from "./task";
