import * as pulumi from "@pulumi/pulumi";
import { emulated } from "../direct/index.js";
import { newStack } from "../engine/index.js";
import { cluster } from "./compute/setting.js";

const service = emulated({ clock: "real" });

/** What all code in a process shares. V8's tag for cached code changes with its flags. */
const SNAPSHOT = `() => ({
  project: load("@pulumi/pulumi").getProject(),
  flags: require("v8").cachedDataVersionTag(),
  env: JSON.stringify(process.env),
  listeners: process.eventNames().map((name) => String(name) + process.listenerCount(name)),
  stackTraceLimit: Error.stackTraceLimit,
})`;

/** Each name gives another provider, which the host loads and configures when it first meets it. */
function ownResource(name: string, dependsOn?: pulumi.Resource) {
  class Own extends pulumi.CustomResource {}
  const __provider = `/* ${name} */ const load = require("module").createRequire(process.cwd() + "/");
  let apiKey;
  exports.handler = () => ({
    configure: async ({ config }) => void (apiKey = config.require("apiKey")),
    create: async () => ({
      id: "own",
      outs: {
        apiKey,
        shared: (${SNAPSHOT})(),
        hasOurDispatcher: globalThis[Symbol.for("undici.globalDispatcher.1")] instanceof
          load("undici/lib/dispatcher/agent"),
      },
    }),
  })`;
  return new Own("pulumi-nodejs:dynamic:Resource", name, { __provider }, { dependsOn });
}

test("a program's own dynamic provider finds its config and its process as they were, and warnings arrive", async () => {
  const stack = await newStack(service, { config: { "scenario:apiKey": "key-1" } });

  const { warnings } = await stack.up(() => {
    const etl = cluster("etl", { autoterminationMinutes: undefined }, { dependsOn: ownResource("before") });
    ownResource("after", etl);
  });

  const { shared } = stack.resource("before").outputs;
  expect(stack.resource("after").outputs).toMatchObject({ apiKey: "key-1", shared, hasOurDispatcher: false });
  expect(warnings).toEqual([expect.stringContaining('Cluster "etl" never stops by itself')]);
});
