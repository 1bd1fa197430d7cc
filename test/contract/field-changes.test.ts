// The contract's checks of arguments and of stored code, each against a library that is broken on purpose.
import _ from "lodash";
import { inPlace, restart } from "../../src/diff/index.js";
import { handlerOf } from "../../src/providers/registry.js";
import * as notes from "../../src/resources/core/notes.js";
import { emulated } from "../direct/index.js";
import { type Play, playField, playsOf } from "./field-changes.js";
import { PROMISES } from "./promises.js";
import type { Subject } from "./subject.js";
import { subjects as catalog } from "./subjects/catalog.js";
import { subjects as spot } from "./subjects/spot.js";
import { Trial } from "./trial.js";

const service = emulated({ metastore: true });
const volume = _.find(catalog, { type: "Volume" }) as Subject;
afterEach(() => jest.restoreAllMocks());

const play = (subject: Subject, field: string, more = {}) =>
  playField(subject, service, { ...(_.find(playsOf(subject), { field }) as Play), ...more });

function withRules(rules: object): void {
  const { definition } = handlerOf("Volume");
  jest.replaceProperty(definition, "rules", { ...definition.rules, ...rules });
}

test.each([
  ["comment", "removed"],
  ["owner", "stays"],
])("with the library as it is, %s counts as %s", async (field, outcome) => {
  expect(await play(volume, field)).toBe(outcome);
});

test.each(["comment", "owner"])("a rule that does not say how %s is removed is caught", async (field) => {
  withRules({ [field]: inPlace() });
  await expect(play(volume, field)).rejects.toThrow("Give its rule `clearWith` or `staysIfRemoved`");
});

test("a change with another effect than the subject states is caught", async () => {
  withRules({ owner: restart("it is broken", { staysIfRemoved: true }) });
  await expect(play(volume, "owner")).rejects.toThrow("isAnnounced");
});

test("a change to the value that the object has already is caught", async () => {
  await expect(play(volume, "owner", { to: "deployer@example.com" })).rejects.toThrow("has that value already");
});

test("an empty update is caught", async () => {
  const handler = handlerOf("Elastigroup");
  const { update } = handler;
  jest.spyOn(handler, "update").mockImplementation(async (step) => {
    await step.api.groups.update(step.id, {}, {}).catch(_.noop);
    return update(step);
  });
  await expect(play(spot[0], "description")).rejects.toThrow("/aws/ec2/group/");
});

test("stored code that holds a connection is caught", async () => {
  const { loaderOf } = notes;
  jest.spyOn(notes, "loaderOf").mockImplementation((type) => `${loaderOf(type)}; // ${service.url}`);
  const [noCycles] = _.find(PROMISES, { name: "no cycles" }).cases(volume);
  await expect(noCycles(() => new Trial(volume, service))).rejects.toThrow(service.url);
});
