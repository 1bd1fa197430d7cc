import type { dynamic } from "@pulumi/pulumi";
import type { JsonObject } from "../../diff";
import { CONTEXT, type Context, type Definition, excessIn, NOTES, subjectOf } from "../../resources/core";
import { type AnyHandler, type Handler, untyped } from "../handler";
import { check } from "./check";
import { create, updateOrMake } from "./create";
import { remove } from "./delete";
import type { Deployment } from "./deployment";
import { diff } from "./diff";
import { forEngine } from "./failure";
import { Operation } from "./operation";
import { read } from "./read";
import { Secrets } from "./secrets";
import { type Declaration, notesIn, readInputs, readState } from "./state";

export type Provider = Required<Omit<dynamic.ResourceProvider<JsonObject, JsonObject>, "configure">>;

/** A resource type from which each deploy gets a provider. */
export interface ResourceType {
  readonly type: string;
  readonly definition: Definition<unknown>;
  providerFor(deployment: Deployment): Provider;
}

/** Gives a handler the shared lifecycle. */
export function resourceType<Args, Api, Raw>(handler: Handler<Args, Api, Raw>): ResourceType {
  const definition = handler.definition as unknown as Definition<unknown>;
  return { type: definition.type, definition, providerFor: (deployment) => providerOf(deployment, untyped(handler)) };
}

function providerOf(deployment: Deployment, handler: AnyHandler): Provider {
  const { definition } = handler;

  /** Every answer to the engine passes through here, so no error leaves without its resource's name, or with a secret. */
  async function answer<T>(sides: [JsonObject, ...JsonObject[]], work: () => T | Promise<T>): Promise<T> {
    const [newest] = sides;
    try {
      return await work();
    } catch (error) {
      const declarations = sides.filter((side) => side[NOTES] !== undefined && !excessIn(side)).map(readInputs);
      const secrets = new Secrets(definition.schema, declarations);
      const { urn } = notesIn(newest);
      throw forEngine(error, subjectOf(definition.type, urn), (text) => secrets.scrub(text), newest.__provider);
    } finally {
      await deployment.flush();
    }
  }

  const operation = (wanted: Declaration | undefined, stored: JsonObject, id: string): Operation => {
    const state = readState(definition, stored);
    return new Operation(deployment, handler, wanted ?? state, state, id);
  };

  const whole = (checked: JsonObject): JsonObject => ({
    ...checked,
    ...deployment.registrations.get(notesIn(checked).urn)?.withheld,
  });

  return {
    check: (olds, { [CONTEXT]: context, ...news }) =>
      answer([news, olds], async () => {
        if (notesIn(news).hasFailedInput)
          throw new Error("An argument could not be worked out. Fix the error that the program reported.");
        const excess = excessIn(news);
        if (excess) throw new Error(excess);
        const declaration = readInputs(news);
        const result = await check(
          deployment,
          handler,
          olds,
          declaration,
          JSON.parse((context as string | undefined) ?? "{}") as Context,
        );
        if ("inputs" in result) return result;
        // Given a property, the engine would print its value.
        const subject = subjectOf(definition.type, declaration.notes.urn);
        const secrets = new Secrets(definition.schema, [declaration]);
        return {
          failures: result.faults.map((fault) => ({ property: "", reason: `${subject}: ${secrets.scrub(fault)}` })),
        };
      }),

    diff: (id, olds, news) => answer([news, olds], () => diff(operation(readInputs(news), olds, id), id)),

    create: (news) => answer([whole(news)], () => create(new Operation(deployment, handler, readInputs(whole(news))))),

    read: (id, olds = {}) =>
      answer([olds], async () => {
        const props = await read(operation(undefined, olds, id), id);
        return props ? { id, props } : {};
      }),

    update: (id, olds, news) =>
      answer([whole(news), olds], async () => ({
        outs: await updateOrMake(operation(readInputs(whole(news)), olds, id), id),
      })),

    delete: (id, olds) => answer([olds], () => remove(operation(undefined, olds, id), id)),
  };
}
