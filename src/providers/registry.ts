/* eslint-disable @typescript-eslint/no-require-imports -- Each start of the provider loads only as much as it needs. */
import type { ResourceType } from "./lifecycle/provider";

/** Every resource type. A service's code is loaded when its turn comes. */
export function* resourceTypes(): Generator<ResourceType> {
  yield* (require("./compute") as typeof import("./compute")).compute;
  yield* (require("./access") as typeof import("./access")).access;
  yield* (require("./files") as typeof import("./files")).files;
  yield* (require("./jobs") as typeof import("./jobs")).jobs;
  yield* (require("./account") as typeof import("./account")).account;
  yield* (require("./azure") as typeof import("./azure")).azure;
  yield* (require("./catalog") as typeof import("./catalog")).catalog;
  yield* (require("./spot") as typeof import("./spot")).spot;
}

export function resourceTypeOf(name: string): ResourceType {
  for (const each of resourceTypes()) if (each.type === name) return each;
  throw new Error(
    `The installed pulumi-plumbline has no resource ${name}. Upgrade it to the version that made this stack.`,
  );
}
