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
  deployment ??= startDeployment();
  return {
    ...resourceTypeOf(type).providerFor(deployment),
    // The host does not wait for this before its next call, so the work is done before it returns.
    configure: (request) => {
      config = request.config;
      return Promise.resolve();
    },
  };
}

/** The process also runs the program's own dynamic providers, so nothing that they share is changed here. */
function startDeployment(): Deployment {
  const engineAddress = process.argv.at(-1) ?? "";
  endWithEngine(engineAddress);
  const runtime = new Runtime({
    config: (key) => config?.get(key),
    warn: (text) => deployment?.say({ urn: "", level: "warning", text }),
  });
  return new Deployment(runtime, engineLog(engineAddress));
}
