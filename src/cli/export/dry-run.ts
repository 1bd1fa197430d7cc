import type { Runtime } from "../../api/runtime";
import type { JsonObject } from "../../diff";
import type { AnyHandler } from "../../providers/handler";
import { check } from "../../providers/lifecycle/check";
import { Deployment } from "../../providers/lifecycle/deployment";
import { Operation } from "../../providers/lifecycle/operation";
import { readInputs } from "../../providers/lifecycle/state";

/** Runs the parts of a deploy that write nothing, for one type of object and with no engine. */
export class DryRun {
  private readonly deployment: Deployment;

  constructor(
    runtime: Runtime,
    private readonly handler: AnyHandler,
    private readonly place: JsonObject,
  ) {
    this.deployment = new Deployment(runtime, () => Promise.resolve());
  }

  /** Why adopting the object with these arguments would fail, or would write. It reads on from the object's name. */
  async obstacleTo(id: string, args: JsonObject, live: JsonObject): Promise<string | undefined> {
    const { deployment, handler, place } = this;
    const checked = await check(
      deployment,
      handler,
      {},
      { args: { ...place, ...args }, notes: { urn: id, import: id } },
      // It makes no call, so whatever it throws is about the arguments.
    ).catch((error: unknown) => ({ faults: [(error as Error).message] }));
    if ("faults" in checked) return `cannot be declared as it is. ${checked.faults.join(" ")}`;
    const operation = new Operation(deployment, handler, readInputs(checked.inputs));
    const { edits } = operation.reconcile(live);
    return edits.length > 0 ? `would have ${operation.fields(edits)} changed by its adoption.` : undefined;
  }
}
