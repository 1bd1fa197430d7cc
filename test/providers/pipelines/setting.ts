import _ from "lodash";
import type { Emulator } from "../../../src/emulator/index.js";
import { DirectStack, type Program, type ResourceOptions, type Result } from "../../direct/index.js";

export const notebook = (path: string) => ({ notebook: { path } });
export const IN_CATALOG = { catalog: "main", schema: "default" };
export const ONE_PIPELINE = /^\/api\/2\.0\/pipelines\/[^/]+$/;

/** A program with the one pipeline `etl`. */
export const etl =
  (args: object = {}, options?: ResourceOptions): Program =>
  (declare) =>
    declare("Pipeline", "etl", { libraries: [notebook("/etl/load")], ...args }, options);

export async function deployed(service: Emulator, args: object = {}) {
  const stack = new DirectStack(service);
  await stack.up(etl(args));
  return { stack, pipeline: service.pipelines.get(stack.resource("etl").id) };
}

/** The writes of a deploy, each as its method, or as the action that it asks for. */
export const callsOf = ({ writes }: Result) =>
  writes.map((write) => /\/(stop|updates)$/.exec(write)?.[1] ?? write.split(" ")[0]);

export const sentBy = ({ requests }: Result) => _.findLast(requests, { method: "PUT" })?.body;
