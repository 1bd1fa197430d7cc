export { Pipeline, type PipelineArgs } from "./pipeline";
