import _ from "lodash";
import { startEmulator, SWITCHES } from "../../src/emulator/index.js";
import { TYPE_NAMES } from "../../src/providers/registry.js";
import { driftOf } from "../direct/drift.js";
import { labelOf } from "../model/reference.js";
import type { Subject } from "./subject.js";
import { allSubjects } from "./subjects.js";
import { Trial } from "./trial.js";

const because = (reason: string, ...types: string[]) => Object.fromEntries(types.map((type) => [type, reason]));

/** The types whose subject's `foreign` the report does not show, and why. */
const UNSEEN: Record<string, string> = {
  ...because("Others add a field that no argument takes", "Metastore", "NetworkPolicy"),
  ...because(
    "Bindings are read only where some are declared",
    "StorageCredential",
    "ServiceCredential",
    "ExternalLocation",
  ),
  ...because("Roles and members show on a Roles or GroupMembers resource", "User", "ServicePrincipal", "Group"),
  ...because("Others add an object of its own beside it", "SecretScope", "Secret", "SecretAcl", "WorkspaceAssignment"),
  ...because("Only the declared settings are read", "WorkspaceConf", "WorkspaceSettings", "AccountSettings"),
  ...because(
    "Others' files are objects of their own, and the manifest holds only the uploaded ones",
    "WorkspaceFolder",
  ),
};

async function play(subject: Subject, areSwitchesOn: boolean) {
  const service = await startEmulator({ clock: "manual", cloud: subject.cloud, metastore: subject.needsMetastore });
  try {
    for (const name of Object.keys(SWITCHES)) service.switches[name] = areSwitchesOn;
    const trial = new Trial(subject, service);
    const findings = async () => {
      await trial.letTimePass();
      const { resources } = await driftOf(trial.stack, service, subject.env?.(service));
      expect(service.writes()).toEqual([]);
      return resources.flatMap(({ type, findings: found }) => found.map((finding) => ({ type, ...finding })));
    };
    await trial.stack.up(trial.program());
    const fresh = await findings();
    const calls = service.requests.length;
    const extraCalls = calls - (await trial.stack.refresh()).requests.length;
    await trial.addForeign();
    return { fresh, extraCalls, isForeignSeen: _.some(await findings(), { kind: "added" }) };
  } finally {
    await service.close();
  }
}

test.each(TYPE_NAMES)("the drift report of a new %s is empty, until someone adds to it", async (type) => {
  const subjects = _.filter(await allSubjects(), { type });
  expect(subjects).not.toEqual([]);
  for (const subject of subjects) {
    for (const areSwitchesOn of [false, true]) {
      const { fresh, extraCalls, isForeignSeen } = await play(subject, areSwitchesOn);
      const played = `${labelOf(subject)}, switches ${areSwitchesOn ? "on" : "off"}`;
      expect({ played, fresh, extraCalls: Math.max(0, extraCalls), isForeignSeen }).toEqual({
        played,
        fresh: [],
        extraCalls: 0,
        isForeignSeen: subject.foreign !== undefined && !(type in UNSEEN),
      });
    }
  }
});
