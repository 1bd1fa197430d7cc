import difference from "lodash/difference";
import intersection from "lodash/intersection";
import union from "lodash/union";
import { LostAnswer, ServiceError } from "../../api/errors";
import { backOff } from "../../api/http";
import { inquire } from "../../api/insist";
import { fixedValues, type JsonObject, member, stableText } from "../../diff";
import { fieldsOf, listed } from "../../resources/core";
import { Stale, type Step } from "../handler";
import { CREATE, FINISH, PartialFailure, Refusal } from "./failure";
import { look, LOOKS_AFTER_CREATE } from "./look";
import type { Operation } from "./operation";
import { adopt, complete, update } from "./update";

const CREATE_ATTEMPTS = 4;

/** The service has looked at the call and turned it down. */
const REFUSED = [400, 403, 404, 409];

interface Created {
  readonly id: string;
  readonly outs: JsonObject;
}

/** Makes the object, or adopts one where the program says so. */
export async function create<Args, Api, Raw>(op: Operation<Args, Api, Raw>): Promise<Created> {
  const imported = op.declaration.notes.import;
  if (imported !== undefined) return takeOver(op, imported);

  const step = op.step("create");
  const releaseName = await holdName(op);
  try {
    for (let attempt = 1; ; attempt++) {
      const existing = await op.handler.find?.(step, { afresh: attempt > 1 });
      const found = existing ? union(existing, op.deployment.made.get(nameKey(op))) : [];
      const predecessors = intersection(found, op.deployment.predecessors.get(op.urn));
      const id = (await wayBack(op, found)) ?? toAdopt(op, difference(found, predecessors));
      op.predecessors = predecessors.filter((each) => each !== id);
      if (id !== undefined) return await takeOver(op, id);
      try {
        return await make(op, step, found, releaseName);
      } catch (error) {
        if (!(error instanceof Stale) || attempt === CREATE_ATTEMPTS) throw error;
        await step.runtime.clock.sleep(backOff(step.runtime, attempt));
      }
    }
  } finally {
    releaseName();
  }
}

/** Updates the object, or makes it if the create that left it in state turns out not to have been carried out. */
export async function updateOrMake<Args, Api, Raw>(op: Operation<Args, Api, Raw>, id: string): Promise<JsonObject> {
  if (!op.tasks.delete(CREATE) || (await look(op, op.step("update"), id))) return update(op, id);
  op.tasks.clear();
  return (await make(op, op.step("create"), [], () => undefined)).outs;
}

/**
 * An object that the resource replaced earlier, that is still there and needs at most an edit. The program then undoes a
 * replacement that failed half-way, and whatever still uses that object needs it to stay.
 */
async function wayBack<Args, Api, Raw>(op: Operation<Args, Api, Raw>, found: string[]): Promise<string | undefined> {
  for (const id of intersection(found, op.deployment.waysBack.get(op.urn))) {
    const live = op.isManaged(id) ? undefined : await look(op, op.step("adopt"), id);
    if (live && op.reconcile(live.value).edits.every(({ effect }) => effect === "inPlace")) return id;
  }
  return undefined;
}

async function takeOver<Args, Api, Raw>(op: Operation<Args, Api, Raw>, given: string): Promise<Created> {
  const id = (await op.handler.completeId?.(op.step("adopt"), given)) ?? given;
  return { id, outs: await adopt(op, id) };
}

async function make<Args, Api, Raw>(
  op: Operation<Args, Api, Raw>,
  step: Step<Args, Api>,
  namesakes: readonly string[],
  releaseName: () => void,
): Promise<Created> {
  let partial: { id: string; outputs?: JsonObject } | undefined;
  let doubtful: string | undefined;
  const record = (id: string): void => {
    op.claim(id);
    op.claimAsNew(id);
    op.deployment.made.set(nameKey(op), union(op.deployment.made.get(nameKey(op)), [id]));
  };
  op.claim();
  try {
    const { id, outputs, value, needsUpdate } = await op.handler.create({
      ...step,
      once: (send) => sendOnce(op, step, namesakes, send),
      making: (id) => void (doubtful = id),
      made: (id, outputs) => {
        partial = { id, outputs };
        record(id);
        releaseName();
      },
    });
    record(id);
    if (needsUpdate) {
      partial = { id, outputs };
      releaseName();
      return { id, outs: await complete(op, { ...step, outputs: outputs ?? {} }, id) };
    }
    return { id, outs: op.store({ outputs, fixed: value && fixedValues(op.rules, op.wanted, value) }) };
  } catch (error) {
    const isRefused = error instanceof Refusal || (error instanceof ServiceError && REFUSED.includes(error.status));
    if (!partial && doubtful !== undefined && !isRefused) {
      partial = { id: doubtful };
      op.tasks.add(CREATE);
    }
    if (!partial) throw error;
    op.tasks.add(FINISH);
    throw new PartialFailure(error, partial.id, op.store({ outputs: partial.outputs }));
  }
}

async function sendOnce<Args, Api, Raw>(
  op: Operation<Args, Api, Raw>,
  step: Step<Args, Api>,
  namesakes: readonly string[],
  send: () => Promise<string>,
): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await send();
    } catch (error) {
      const find = op.handler.find?.bind(op.handler, step, { afresh: true });
      if (!(error instanceof LostAnswer) || !find) throw error;
      for (let looks = 1; looks <= LOOKS_AFTER_CREATE; looks++) {
        await step.runtime.clock.sleep(backOff(step.runtime, looks));
        const found = await inquire(step.runtime, error, find);
        const [id, ...more] = found.filter((other) => !namesakes.includes(other) && !op.isManaged(other));
        if (more.length > 0)
          throw new Error(
            `${error.message} Several such objects have appeared (${[id, ...more].join(", ")}). Import the right one.`,
            { cause: error },
          );
        if (id !== undefined) return id;
      }
      const isFinal = error.cause instanceof ServiceError && error.cause.status === 500;
      if (isFinal || attempt === CREATE_ATTEMPTS) throw error.cause;
    }
  }
}

/** The namesake to adopt, if any. Throws if one is in the way. */
function toAdopt<Args, Api, Raw>(op: Operation<Args, Api, Raw>, namesakes: readonly string[]): string | undefined {
  const { ifExists = "fail" } = op.wanted;
  const [id] = namesakes;
  if (id === undefined || ifExists === "createAnother") return undefined;
  if (ifExists === "adopt" && namesakes.length === 1) return id;

  const identity = listed(identityOf(op));
  if (ifExists === "adopt") {
    throw new Refusal(
      `has several objects with its ${identity} to adopt (${namesakes.join(", ")}). Pick one with the import option.`,
    );
  }
  const option = fieldsOf(op.handler.definition.schema)?.ifExists as
    { safeParse(value: unknown): { success: boolean } } | undefined;
  const another = option?.safeParse("createAnother").success ? ` To make one more, set ifExists: "createAnother".` : "";
  throw new Refusal(
    `was not created, because an object with its ${identity} exists (${namesakes.join(", ")}). ` +
      `To manage that one, set ifExists: "adopt", or the option import: ${JSON.stringify(id)}; if a resource of another ` +
      `provider manages it, set retainOnDelete on that resource first. If you renamed this resource, give its old name in aliases.${another}`,
  );
}

function identityOf<Args, Api, Raw>(op: Operation<Args, Api, Raw>): readonly string[] {
  const { identity, nameField, overName } = op.handler.definition;
  if (overName !== undefined && op.wanted[overName] !== undefined) return [overName];
  return identity ?? (nameField === undefined ? [] : [nameField]);
}

function nameKey<Args, Api, Raw>(op: Operation<Args, Api, Raw>): string {
  const { definition, scope } = op.handler;
  const place = scope.place(op.wanted);
  const name = identityOf(op).map((field) => member(op.wanted, field) ?? null);
  return stableText([definition.type, member(place, "workspaceId") ?? member(place, "host") ?? place ?? null, ...name]);
}

/** Creates of one name take turns from the look for namesakes until the object exists, so that each sees the other's. */
function holdName<Args, Api, Raw>(op: Operation<Args, Api, Raw>): Promise<() => void> {
  if (!op.handler.find) return Promise.resolve(() => undefined);
  return new Promise((held) => {
    void op.deployment.runtime.inTurn([nameKey(op).toLowerCase()], () => new Promise<void>((release) => held(release)));
  });
}
