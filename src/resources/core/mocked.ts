import type * as pulumi from "@pulumi/pulumi";
import { currentRun, isMocked } from "../../sdk-internals/monitor";
import type { Shape } from "./definition";

/** A resource that was made under `setMocks`, with its arguments as the program's transformations left them. */
export interface Mocked {
  readonly definition: Shape;
  readonly args: Record<string, unknown>;
}

const byRun = new WeakMap<object, Map<pulumi.Resource, Mocked>>();

/** The resources that were made since `setMocks` was last called. With a real engine there is no such list. */
export function mockedResources(): Map<pulumi.Resource, Mocked> | undefined {
  const run = currentRun();
  if (!run || !isMocked()) return undefined;
  if (!byRun.has(run)) byRun.set(run, new Map());
  return byRun.get(run);
}
