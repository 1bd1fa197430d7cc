// Each top-level argument of a subject is given a new value, and then dropped. This is played once, with every switch
// off and no fault, so an argument costs a few deploys where an entry of `changes` costs a few dozen.
import _ from "lodash";
import { z } from "zod";
import type { Emulator, LoggedRequest } from "../../src/emulator/index.js";
import { handlerOf } from "../../src/providers/registry.js";
import { fieldsOf } from "../../src/resources/core/index.js";
import type { Program, Result } from "../direct/index.js";
import { DISRUPTIVE } from "./promises.js";
import { type FieldChange, type Needed, type Patch, SUBJECT, type Subject } from "./subject.js";
import { Trial } from "./trial.js";

export interface Play extends FieldChange {
  readonly field: string;
  /** It comes from `changes` or `removable`, which the promises have played, so only the drop is left to judge. */
  readonly isDropOnly?: boolean;
}

export type Dropped = "removed" | "stays" | "refused" | "required" | "option";

export const argumentsOf = (type: string) => fieldsOf(handlerOf(type).definition.schema) ?? {};

const isOptional = (type: string, field: string) => z.safeParse(argumentsOf(type)[field], undefined).success;

/** One play for each argument that the subject changes anywhere. An entry of `fields` goes before the others. */
export function playsOf({ type, fields = {}, changes, removable }: Subject): Play[] {
  const { rules } = handlerOf(type).definition;
  const stated = Object.entries(fields).flatMap(([field, entry]) => (_.isString(entry) ? [] : [{ ...entry, field }]));
  const promised = _.compact([removable, ...changes]).flatMap(({ args, ...change }) =>
    Object.keys(_.omitBy(args, _.isUndefined)).map((field) => ({
      ..._.pick(change, "effect", "live"),
      // An option such as `allowReplace` only goes along with the change.
      ...(_.size(args) > 1 && rules[field]?.isOption && { effect: "none" as const }),
      field,
      to: args[field],
      with: _.omit(args, field),
      isDropOnly: true,
    })),
  );
  return _.uniqBy<Play>([...stated, ...promised], "field");
}

/** A value as the API spells it, worked out apart from the library's own code. */
function inSnakeCase(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(inSnakeCase);
  if (!_.isPlainObject(value)) return value;
  const snake = (key: string) => key.replace(/(?=[A-Z])/g, "_").toLowerCase();
  return Object.fromEntries(Object.entries(value as object).map(([key, part]) => [snake(key), inSnakeCase(part)]));
}

/** An update that asks for nothing, also inside Spot's or SCIM's envelope. */
function isEmptyWrite({ method, body, upload }: LoggedRequest): boolean {
  const content = _.get(body, "group") ?? _.get(body, "Operations") ?? body;
  return ["PATCH", "PUT"].includes(method) && !upload && _.isEmpty(content);
}

const emptyWritesIn = ({ requests }: Result) => requests.filter(isEmptyWrite).map((each) => each.path);

/** One play on a new stack. */
class FieldTrial {
  private readonly trial: Trial;
  private readonly needed = new Map<unknown, unknown>();
  private readonly before: Patch;
  private readonly after: Patch;

  constructor(
    private readonly subject: Subject,
    private readonly service: Emulator,
    private readonly play: Play,
  ) {
    this.trial = new Trial({ ...subject, objects: play.objects ?? subject.objects }, service);
    this.before = play.from ?? {};
    this.after = { ...play.from, ...play.with, [play.field]: play.to };
  }

  /** Goes from the old value to the new one, which must reach the service in the way that the subject says. */
  async change(): Promise<void> {
    const { effect = "inPlace", field } = this.play;
    const { stack, offline } = this.trial;
    await stack.up(this.program(this.before));
    if (effect === "refused") {
      const { errors, writes } = await stack.failing.up(this.program(this.after));
      expect({ errors, writes }).toEqual({ errors: [expect.stringContaining(field)], writes: [] });
      await stack.up(this.program(this.before));
      await stack.destroy();
      return;
    }
    if (effect !== "none" && this.holds()) throw new Error("The object has that value already. Give `to` another.");

    const { warnings } = await stack.preview(this.program(this.after), offline);
    const result = await stack.up(this.program(this.after));
    expect({
      changes: result.changes,
      isAnnounced: warnings.some((warning) => DISRUPTIVE.test(warning)),
      hasWrites: result.writes.length > 0,
      emptyWrites: emptyWritesIn(result),
    }).toEqual({
      changes: { [SUBJECT]: effect === "replace" ? "replace" : "update" },
      isAnnounced: ["restart", "roll", "replace"].includes(effect),
      hasWrites: effect !== "none",
      emptyWrites: [],
    });
    if (effect !== "none") expect(this.trial.objects).toMatchObject([this.live()]);
    await stack.expectQuiet(this.program(this.after));
  }

  /** Stops declaring the argument. Its value must go, or else preview must say that it stays, or refuse the program. */
  async drop(): Promise<Dropped> {
    const { field, effect, isDropOnly } = this.play;
    const { stack, offline } = this.trial;
    if (isDropOnly || effect === "refused") await stack.up(this.program(this.after));

    // Where the program needs the argument, those that came with it go too.
    let program = this.program({ ...this.after, [field]: undefined });
    let preview = await stack.trying.preview(program, offline);
    const isAlone = preview.errors.length === 0 || _.isEmpty(this.play.with);
    if (!isAlone) {
      program = this.program({ ...this.before, [field]: undefined });
      preview = await stack.trying.preview(program, offline);
    }
    if (preview.errors.length > 0) {
      expect(preview.errors.join()).toContain(field);
      return "refused";
    }

    const result = await stack.up(program);
    const isSaidToStay = preview.warnings.some((warning) => this.stays().test(warning));
    expect({ emptyWrites: emptyWritesIn(result) }).toEqual({ emptyWrites: [] });
    await stack.expectQuiet(program);
    if (effect === "none" || this.play.isEvent) {
      expect(result.writes).toEqual([]);
      return "option";
    }
    if (isSaidToStay) {
      expect(this.trial.objects).toMatchObject([this.live()]);
      if (isAlone && !this.play.stays) expect(result.writes).toEqual([]);
      return "stays";
    }
    if (!this.holds()) return "removed";
    throw new Error(
      `${field} is no longer declared, the object still holds ${JSON.stringify(this.live())}, and preview did not say ` +
        `so. Give its rule \`clearWith\` or \`staysIfRemoved\`. If that value is the default, add to the subject:\n` +
        `  fields: { ${field}: { to: <another value>, live: <what the object then holds> } }`,
    );
  }

  /** Every program declares all that the play needs, so that the subject alone changes. */
  private program(patch: Patch): Program {
    const needs = _.uniq([...Object.values(this.before), ...Object.values(this.after)].filter(_.isFunction));
    return async (declare) => {
      for (const need of needs as Needed[]) this.needed.set(need, await need(declare, this.service));
      return this.trial.program(_.mapValues(patch, (value) => this.resolved(value)))(declare);
    };
  }

  private resolved(value: unknown): unknown {
    return _.isFunction(value) ? this.needed.get(value) : value;
  }

  private live(): object {
    const { field, to, live, isDropOnly } = this.play;
    if (live || isDropOnly) return live ?? {};
    const declared = field === "extra" ? this.resolved(to) : { [field]: this.resolved(to) };
    const isCamelCase = handlerOf(this.subject.type).definition.spelling === "camelCase";
    return (isCamelCase ? declared : inSnakeCase(declared)) as object;
  }

  /** Preview names the fields inside `extra`, and gives one that the schema knows its typed name. */
  private stays(): RegExp {
    const { field, to, stays } = this.play;
    const keys = field === "extra" ? Object.keys(this.resolved(to) as object) : [field];
    return stays ?? new RegExp(`keeps .*\\b(${[...keys, ...keys.map(_.camelCase)].join("|")})\\b`);
  }

  private holds(): boolean {
    return !_.isError(_.attempt(() => expect(this.trial.objects).toMatchObject([this.live()])));
  }
}

/** Changes one argument in an empty service, and drops it if the schema allows that. */
export async function playField(subject: Subject, service: Emulator, play: Play): Promise<Dropped> {
  const trial = new FieldTrial(subject, service, play);
  if (!play.isDropOnly) await trial.change();
  return isOptional(subject.type, play.field) ? trial.drop() : "required";
}
