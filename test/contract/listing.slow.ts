import { posix } from "node:path";
import _ from "lodash";
import { Runtime } from "../../src/api/runtime.js";
import { startEmulator, SWITCHES } from "../../src/emulator/index.js";
import { Inventory } from "../../src/providers/inventory.js";
import { readState } from "../../src/providers/lifecycle/state.js";
import { handlerOf, TYPE_NAMES } from "../../src/providers/registry.js";
import { skippingClock } from "../direct/clock.js";
import { labelOf } from "../model/reference.js";
import { SUBJECT, type Subject } from "./subject.js";
import { allSubjects } from "./subjects.js";
import { Trial } from "./trial.js";

const SHARE = "It owns some entries in a parent, and is not an object that the service could list.";
const ASSIGNMENT = "It ties two objects together, and is read from its workspace.";

/** Why each of these types has no listing. */
const UNLISTED: Record<string, string> = {
  AccountSettings: SHARE,
  WorkspaceConf: SHARE,
  WorkspaceSettings: SHARE,
  Entitlements: SHARE,
  Grants: SHARE,
  GroupMembers: SHARE,
  IpAccess: SHARE,
  Permissions: SHARE,
  Roles: SHARE,
  RuleSet: SHARE,
  Library: "It is an entry in the libraries of a cluster, which shows them all.",
  WorkspaceFolder: "It owns some files in a directory, and nothing in the workspace says which.",
  VolumeFile: "A volume may hold millions of files of data, among which nothing marks those that a program declared.",
  MetastoreAssignment: ASSIGNMENT,
  WorkspaceAssignment: ASSIGNMENT,
  WorkspaceNetwork: ASSIGNMENT,
};

const [LISTED, WITHOUT_LISTING] = _.partition(TYPE_NAMES, (type) => handlerOf(type).listing);

test("a type has a listing, or else a reason to have none", () => {
  expect(WITHOUT_LISTING.sort()).toEqual(Object.keys(UNLISTED).sort());
});

/** Makes the subject's object, and gives its entry in the list beside what a read shows of it. */
async function listedAndRead(trial: Trial) {
  const { subject, service, stack } = trial;
  const { definition, listing } = handlerOf(subject.type);
  await stack.up(trial.program(subject.removable?.args));
  // Lists may lag behind a create.
  await trial.letTimePass();

  const { id, outputs } = stack.resource(SUBJECT);
  const state = readState(definition, outputs);
  const path = state.args.path as string | undefined;
  const runtime = new Runtime({ env: { ...service.env, ...subject.env?.(service) }, clock: skippingClock(service) });
  const inventory = new Inventory(runtime, subject.type, { ...state.args, directory: path && posix.dirname(path) });
  const name = path ? posix.basename(path) : (state.args[definition.nameField ?? "principal"] as string | undefined);

  const entries = (await inventory.list()).filter((each) =>
    name === undefined ? each.id === id : each.name.toLowerCase() === name.toLowerCase(),
  );
  expect(entries).toHaveLength(1);
  const [entry] = entries;
  for (const hint of [{ name: entry.name }, { prefix: entry.name.slice(0, 3) }]) {
    expect(_.map(await inventory.list(hint), "id")).toContain(entry.id);
  }
  const { raw } = await inventory.handler.read(inventory.step("update", {}, state.outputs), id);
  expect(entry.raw).toEqual(listing.isFull ? raw : undefined);
  return { id, entry, raw };
}

/** Gives whether the list left out anything that a read shows. */
async function isListedShort(subject: Subject, areSwitchesOn: boolean): Promise<boolean> {
  const service = await startEmulator({ clock: "manual", cloud: subject.cloud, metastore: subject.needsMetastore });
  try {
    for (const name of Object.keys(SWITCHES)) service.switches[name] = areSwitchesOn;
    const trial = new Trial(subject, service);
    const { id, entry, raw } = await listedAndRead(trial);
    if (subject.cannotBeAdopted) {
      expect(entry.id).toBe(id);
    } else {
      trial.stack.forget(SUBJECT);
      await trial.stack.up(trial.program(subject.removable?.args, { import: entry.id }));
      expect(trial.stack.resource(SUBJECT).id.toLowerCase()).toBe(id.toLowerCase());
      expect(trial.objects).toHaveLength(1);
    }
    return !_.isEqual(entry.raw ?? entry.summary, raw);
  } catch (error) {
    throw new Error(`${labelOf(subject)}, switches ${areSwitchesOn ? "on" : "off"}: ${(error as Error).stack}`);
  } finally {
    await service.close();
  }
}

test.each(LISTED)("a new %s is listed under an id that imports it, and in full only if so promised", async (type) => {
  const subjects = _.filter(await allSubjects(), { type });
  const shortfalls: boolean[] = [];
  for (const subject of subjects) {
    for (const areSwitchesOn of [false, true]) shortfalls.push(await isListedShort(subject, areSwitchesOn));
  }

  expect(subjects).not.toEqual([]);
  // A list that is wrongly said to be short costs a read of each object.
  if (!handlerOf(type).listing.isFull) expect(shortfalls).toContain(true);
});
