import * as pulumi from "@pulumi/pulumi";
import { MockMonitor } from "@pulumi/pulumi/runtime/mocks";

/** An object that stands for this run of the program. With the Automation API, one process may run many. */
export function currentRun(): object | undefined {
  return pulumi.runtime.getMonitor();
}

/** Whether the program runs under `setMocks`, with no engine and no provider. */
export function isMocked(): boolean {
  return currentRun() instanceof MockMonitor;
}
