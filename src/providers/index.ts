import { setFlagsFromString } from "node:v8";
import type { dynamic } from "@pulumi/pulumi";
import { Runtime } from "../api/runtime";
import { engineLog } from "../sdk-internals/engine-log";
import { endWithEngine } from "../sdk-internals/engine-watch";
import { Deployment } from "./lifecycle/deployment";
import { resourceTypeOf } from "./registry";

let config: dynamic.Config | undefined;
let deployment: Deployment | undefined;

/** What the line stored with each resource calls, in the provider process. Its name and argument are a stored format. */
export function provider(type: string): dynamic.ResourceProvider {
  if (!deployment) {
    // Little outlives a call, yet V8 would let the heap grow to four times that before it collects.
    setFlagsFromString("--heap-growing-percent=100");
    deployment = new Deployment(new Runtime({ config: (key) => config?.get(key) }), engineLog());
    endWithEngine(process.argv.at(-1) ?? "");
  }
  return {
    ...resourceTypeOf(type).serve(deployment),
    // The host does not wait for this before its next call, so the work is done before it returns.
    configure: (request) => {
      config = request.config;
      return Promise.resolve();
    },
  };
}
