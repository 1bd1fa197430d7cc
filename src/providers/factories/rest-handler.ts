// The handler of a plain REST collection: POST makes an object, and GET, PATCH or PUT, and DELETE take its id.
//
// A type gives its routes and its quirks as data. What only one type needs is not an option here: that type spreads the
// handler and overrides the one step, as `account/vpc-endpoint.ts` does in order to wait.
import { difference, identity, omit, uniq } from "lodash";
import type { RestCollection, RestObject } from "../../api/rest-collection";
import { compact, type JsonObject, member, type Value } from "../../diff";
import { type Definition, fromWire, listed, toWire } from "../../resources/core";
import type { Handler, Listing, Scope, Step, Updated, UpdateStep } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { changedFields } from "./changed-fields";
import { declarable } from "./declarable";

export interface RestOptions<Args, T extends RestObject = RestObject> {
  /** `PATCH` sends the fields that changed, and `PUT` the whole object. Without it, the type has no update. */
  readonly update?: "PATCH" | "PUT";
  /** Fields that only an update takes. They are left out of the create, and written straight after it. */
  readonly afterCreate?: readonly (keyof Args & string)[];
  /** A list leaves out fields that a read shows, so it never stands in for a read. */
  readonly isListPartial?: boolean;
  /** Makes the body of a write from its fields, which are spelt as the API spells them. */
  readonly toRequest?: (fields: JsonObject, write: "create" | "update") => JsonObject;
  /** Takes the fields from an answer, in the API's spelling. It gives `undefined` for a deleted object that still reads. */
  readonly fromAnswer?: (answer: T) => RestObject | undefined;
  /** Whether a live object is the declared one, for `ifExists` and after a lost answer. Default: if it has its name. */
  readonly matches?: (declared: JsonObject, live: JsonObject) => boolean;
}

/** The collection, and where it is. A scope that connects to a client of several collections needs `collection`. */
interface RestPlace<Api, T extends RestObject> {
  readonly scope: Scope<Api>;
  readonly collection: (api: Api) => RestCollection<T>;
}

export function restHandler<Args, T extends RestObject>(
  definition: Definition<Args>,
  options: RestOptions<Args, T> & { readonly scope: Scope<RestCollection<T>> },
): Handler<Args, RestCollection<T>, T>;
export function restHandler<Args, Api, T extends RestObject>(
  definition: Definition<Args>,
  options: RestOptions<Args, T> & RestPlace<Api, T>,
): Handler<Args, Api, T>;
export function restHandler<Args, Api, T extends RestObject>(
  definition: Definition<Args>,
  options: RestOptions<Args, T> & Pick<RestPlace<Api, T>, "scope"> & Partial<RestPlace<Api, T>>,
): Handler<Args, Api, T> {
  const { type, schema, nameField = "" } = definition;
  const { scope, update: method, afterCreate = [], isListPartial = false } = options;
  const collection: RestPlace<Api, T>["collection"] = options.collection ?? identity;
  const toRequest: NonNullable<typeof options.toRequest> = options.toRequest ?? identity;
  const fromAnswer: NonNullable<typeof options.fromAnswer> = options.fromAnswer ?? identity;
  const matches = options.matches ?? ((declared, live) => member(declared, nameField) === member(live, nameField));

  /** All that an answer shows, spelt as arguments are, or `undefined` if the object is gone. */
  const fieldsOf = (answer: T | undefined): JsonObject | undefined => {
    const fields = answer && fromAnswer(answer);
    return fields && compact(fromWire(schema, fields));
  };
  const valueOf = (answer: T | undefined, { declared, applied }: Step<Args, Api>): JsonObject | undefined => {
    const fields = fieldsOf(answer);
    return fields && declarable(definition, fields, declared, applied as Value);
  };

  const listing: Listing<Api, T> = {
    isFull: !isListPartial,
    async list(api) {
      const objects = collection(api);
      return (await objects.list()).flatMap((raw) => {
        const fields = fieldsOf(raw);
        const id = objects.idOf(raw);
        const name = (member(fields, nameField) ?? id) as string;
        return fields ? [{ id, name, ...(!isListPartial && { raw }) }] : [];
      });
    },
  };

  const updateWith =
    (verb: "PATCH" | "PUT") =>
    async (step: UpdateStep<Args, Api, T>): Promise<Updated> => {
      if (step.edits.length === 0) return {};
      const objects = collection(step.api);
      const fields = verb === "PUT" ? wholeObject(definition, step) : toWire(schema, patchOf(step));
      const answer = await objects.update(verb, step.id, toRequest(fields, "update"));
      // Reads may be slow to show a change, so the answer counts if it holds the object.
      return { value: valueOf(objects.objectIn(answer), step) };
    };

  return {
    definition,
    scope,
    listing,

    async read(step, id) {
      const objects = collection(step.api);
      const raw = await (isListPartial ? objects.get(id) : objects.cache.read(id, step));
      const value = valueOf(raw, step);
      return raw && value && { value, raw };
    },

    find({ api, declared, runtime }, { skipCache }) {
      const { cache, http } = collection(api);
      const isMatch = (answer: T): boolean => {
        const live = fieldsOf(answer);
        return live !== undefined && matches(declared, live);
      };
      const find = (): Promise<string[]> => cache.find(isMatch, { skipCache });
      // After an outage every create needs a new list, and some services ban a client that makes many at once.
      return skipCache ? runtime.inTurn(["new list", http.origin, type], find) : find();
    },

    async create(step) {
      const objects = collection(step.api);
      const body = toRequest(toWire(schema, omit(step.declared, afterCreate)), "create");
      let made: T | undefined;
      const id = await step.once(async () => objects.idOf((made = await objects.create(body))));
      const needsUpdate = afterCreate.some((field) => step.declared[field] !== undefined);
      // With what the service filled in on record, declaring the same later replaces nothing.
      return { id, value: valueOf(made, step), needsUpdate };
    },

    update: method && updateWith(method),

    async delete({ api }, id) {
      const objects = collection(api);
      try {
        await objects.remove(id);
      } catch (error) {
        // A service that keeps deleted objects may refuse a second delete, in words of its own.
        const isThere = await objects.get(id).then(fieldsOf, () => true);
        if (isThere) throw error;
      }
    },
  };
}

/** A PUT erases what it leaves out, so the fields that the library does not know go back as they were read. */
function wholeObject<Args, Api>(
  { schema }: Definition<Args>,
  { live, target }: UpdateStep<Args, Api, RestObject>,
): JsonObject {
  const unmodelled = omit(live.raw, Object.keys(toWire(schema, live.value))) as JsonObject;
  return { ...unmodelled, ...toWire(schema, target) };
}

/** A PATCH keeps what it leaves out, so a removal with no `clearWith` would be sent as nothing, and pass for done. */
function patchOf<Args, Api>(step: UpdateStep<Args, Api, RestObject>): JsonObject {
  const fields = changedFields(step);
  const lacking = difference(uniq(step.edits.map(({ path: [field = ""] }) => field)), Object.keys(fields));
  if (lacking.length === 0) return fields;
  throw new Refusal(
    `cannot lose ${listed(lacking)}, as no value is known that unsets it. Nothing was written. Declare a value.`,
  );
}
