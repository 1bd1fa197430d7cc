// Export, lookups and the cleaning after a live test work on objects that no stack manages. They reach them through the
// same handlers as a deploy does, so a type that is in the registry needs no code of its own in any of them.
import { pick } from "lodash";
import type { Runtime } from "../api/runtime";
import type { JsonObject } from "../diff";
import { NOTES } from "../resources/core";
import type { AnyHandler, Listed, NameHint, Step } from "./handler";
import { Deployment } from "./lifecycle/deployment";
import { Operation } from "./lifecycle/operation";
import { readState, STATE_VERSION } from "./lifecycle/state";
import { handlerOf } from "./registry";

/** The objects of one type in one place. */
export class Inventory {
  readonly handler: AnyHandler;
  private readonly place: JsonObject;

  /** `place` holds the connection, and the parents of the type's listing. The connection has a resource's default. */
  constructor(
    private readonly runtime: Runtime,
    type: string,
    place: JsonObject,
  ) {
    this.handler = handlerOf(type);
    this.place = { ...this.handler.scope.defaults?.(place, runtime), ...place };
  }

  /** It gives at least the objects that the hint asks for, and maybe all. */
  async list(hint?: NameHint): Promise<Listed<unknown>[]> {
    const { definition, listing, scope } = this.handler;
    if (!listing) throw new Error(`The objects of ${definition.type} cannot be listed.`);
    const { parents = [] } = listing;
    const missing = parents.find((parent) => this.place[parent] === undefined);
    if (missing !== undefined) throw new Error(`A list of ${definition.type} needs ${missing}.`);
    return listing.list(scope.connect(this.place, this.runtime), pick(this.place, parents), hint);
  }

  /** A step for the handler, as if a resource declared these arguments and had these outputs. Its messages go nowhere. */
  step(phase: Step<unknown, unknown>["phase"], args: JsonObject = {}, outputs?: JsonObject): Step<JsonObject, unknown> {
    const declaration = { args: { ...this.place, ...args }, notes: { urn: "" } };
    const stored = { ...declaration.args, ...outputs, [NOTES]: { urn: "", version: STATE_VERSION } };
    const state = outputs && readState(this.handler.definition, stored);
    const deployment = new Deployment(this.runtime, () => Promise.resolve());
    return new Operation(deployment, this.handler, declaration, state).step(phase);
  }
}
