export { Job, type JobArgs, type JobTask } from "./job";
export type { JobSettings } from "./settings";
