import { Runtime } from "../../src/api/runtime.js";
import { skippingClock } from "../direct/clock.js";
import { emulated } from "../direct/index.js";
import type { Offerings } from "./offerings.js";
import { subjects } from "./subjects/roles.js";
import { sweep } from "./sweep.js";
import { LiveTrial } from "./trial.js";
import { newPrefix, Workspace } from "./workspace.js";

const service = emulated();

test.each(subjects)("the live subject of $type deploys each change, and the sweep leaves nothing", async (subject) => {
  const run = new Workspace(new Runtime({ env: service.env, clock: skippingClock(service) }), newPrefix());
  const staged = { type: subject.type, ...(await subject.stage(run, { cloud: "aws" } as Offerings)) };
  const trial = new LiveTrial(staged, run, { requests: [] });
  for (const { args, live = {} } of [{ args: {}, live: {} }, ...staged.changes]) {
    await trial.stack.up(trial.program(args));
    expect(await staged.objects()).toMatchObject([live]);
  }

  await sweep(run, subject.makes);

  expect([service.instanceProfiles.list(), service.groups(), service.servicePrincipals()].flat()).toEqual([]);
});
