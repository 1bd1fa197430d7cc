import _ from "lodash";
import { startEmulator } from "../../src/emulator/index.js";
import { resourceTypeOf } from "../../src/providers/registry.js";
import { fieldsOf } from "../../src/resources/core/index.js";
import { labelOf } from "../model/reference.js";
import { SUBJECT, type Subject } from "./subject.js";
import { allSubjects } from "./subjects.js";
import { Trial } from "./trial.js";

const FORCED = expect.stringContaining("because that is forced");

/** Each way of skipping `diff` that needs no second resource. */
const WAYS = {
  "--replace": (trial: Trial, patch = {}, options = {}) =>
    trial.stack.trying.up(trial.program(patch, { ...options, replacementTrigger: 1 }), { replace: SUBJECT }),
  replacementTrigger: (trial: Trial, patch = {}, options = {}) =>
    trial.stack.trying.up(trial.program(patch, { ...options, replacementTrigger: 2 })),
};

/** Leaves in state only what format 1 has. */
function asFormatOne({ stack }: Trial): void {
  for (const { outputs } of stack.state) {
    const notes = _.omit(outputs.__plumbline as object, "id", "stamp", "holders", "incarnations");
    outputs.__plumbline = { ...notes, version: 1 };
  }
}

async function forces(subject: Subject, trial: Trial, force: (typeof WAYS)["--replace"], isOld: boolean) {
  const { schema, holdsData = () => true } = resourceTypeOf(subject.type).definition;
  const fields = fieldsOf(schema) ?? {};
  const isGuarded = fields.allowReplace && holdsData(subject.args);
  const patch = { ...(isGuarded && { allowReplace: true }), ...(fields.ifExists && { ifExists: "adopt" }) };
  await trial.stack.up(trial.program({}, { replacementTrigger: 1 }));
  if (isOld) asFormatOne(trial);
  const refused = { errors: [FORCED], writes: [] };

  expect(await force(trial, patch, { import: trial.stack.resource(SUBJECT).id })).toMatchObject(refused);
  if (isGuarded) expect(await force(trial, { allowReplace: false })).toMatchObject(refused);

  const { errors, changes, writes } = await force(trial, patch);
  expect({ errors, changes }).toEqual({ errors: [], changes: { [SUBJECT]: "replace" } });
  // What is only a share of something is taken over as it is.
  expect(writes.length).toBeGreaterThanOrEqual(subject.isTakenOver ? 0 : 2);
  expect(trial.objects).toHaveLength(1);
  await trial.stack.expectQuiet(trial.program(patch));
}

describe.each(Object.entries(WAYS))("%s meets every guard, and else makes a new object", (_way, force) => {
  test.each([false, true])("for every type (state of format 1: %s)", async (isOld) => {
    const failures: string[] = [];
    for (const subject of await allSubjects()) {
      const service = await startEmulator({ clock: "manual", cloud: subject.cloud, metastore: subject.needsMetastore });
      await forces(subject, new Trial(subject, service), force, isOld)
        .catch((error: Error) => failures.push(`${labelOf(subject)}: ${error.message}`))
        .finally(() => service.close());
    }
    expect(failures.join("\n\n")).toBe("");
  });
});
