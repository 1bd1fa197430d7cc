// `emulated.ts` puts every subject to the whole contract, on AWS. These are the workspaces that it does not have.
import { Runtime } from "../../src/api/runtime.js";
import type { Cloud, Emulator } from "../../src/emulator/index.js";
import { skippingClock } from "../direct/clock.js";
import { emulated } from "../direct/index.js";
import { inventory } from "./estate.js";
import type { Offerings } from "./offerings.js";
import { Skip } from "./skip.js";
import type { LiveSubject } from "./subject.js";
import { subjects as catalog } from "./subjects/catalog.js";
import { subjects as dashboards } from "./subjects/dashboards.js";
import { subjects as external } from "./subjects/external.js";
import { subjects as grants } from "./subjects/grants.js";
import { subjects as sql } from "./subjects/sql.js";
import { subjects as volumeFiles } from "./subjects/volume-files.js";
import { sweep } from "./sweep.js";
import { LiveTrial } from "./trial.js";
import { newPrefix, type Settings, Workspace } from "./workspace.js";

const IN_CATALOGS = [...catalog, ...grants, ...volumeFiles];

function newRun(service: Emulator, settings?: Settings): Workspace {
  const env = { ...service.env, DATABRICKS_RATE_LIMIT: "1000" };
  return new Workspace(new Runtime({ env, clock: skippingClock(service) }), newPrefix(), settings);
}

/** These subjects start no cluster, so they ask only for the cloud. */
const stage = (subject: LiveSubject, run: Workspace, cloud: Cloud = "aws") =>
  subject.stage(run, { cloud } as Offerings);

/** Deploys each subject and each of its changes, and expects the sweep to leave the service as it was. */
async function play(service: Emulator, subjects: readonly LiveSubject[], run: Workspace, cloud?: Cloud) {
  const before = inventory(service);
  for (const subject of subjects) {
    const staged = { type: subject.type, ...(await stage(subject, run, cloud)) };
    const trial = new LiveTrial(staged, run, { requests: [] });
    for (const { args, live = {} } of [{ args: {}, live: {} }, ...staged.changes]) {
      await trial.stack.up(trial.program(args));
      expect(await staged.objects()).toMatchObject([live]);
    }
    await sweep(run, [...subject.makes, ...(subject.reuses ?? [])]);
  }
  expect(inventory(service)).toEqual(before);
}

describe.each(["azure", "gcp"] as const)("on %s", (cloud) => {
  const service = emulated({ cloud, metastore: true });

  test("credentials, locations and connections are made up in that cloud's form", () =>
    play(service, external, newRun(service), cloud));
});

describe("a workspace that lacks something", () => {
  const service = emulated();

  async function expectSkips(subjects: readonly LiveSubject[], reason: string): Promise<void> {
    for (const subject of subjects) {
      const staging = stage(subject, newRun(service));
      await expect(staging).rejects.toThrow(Skip);
      await expect(staging).rejects.toThrow(reason);
    }
    expect(service.writes()).toEqual([]);
  }

  const attachRootless = () =>
    service.setMetastore(service.metastores.add({ name: "rootless", owner: "deployer@example.com" }).id);

  test("with no metastore, all of Unity Catalog is skipped", () =>
    expectSkips([...IN_CATALOGS, ...external], "has no metastore"));

  test("with no warehouse, queries are skipped", () => expectSkips([...sql, ...dashboards], "--warehouse"));

  test("alerts and dashboards need nothing but a warehouse", () =>
    play(service, dashboards, newRun(service, { warehouse: "1234567890abcdef" })));

  test("with no storage root, what needs a catalog is skipped", async () => {
    attachRootless();
    await expectSkips(IN_CATALOGS, "--storage-root");
  });

  test("a storage root that is given stands in for the metastore's", async () => {
    attachRootless();
    service.storageCredentials.add({ name: "lake", aws_iam_role: { role_arn: "arn:aws:iam::123456789012:role/lake" } });
    service.externalLocations.add({
      name: "lake",
      url: "s3://lake",
      credential_name: "lake",
      owner: "deployer@example.com",
    });
    await play(service, IN_CATALOGS, newRun(service, { storageRoot: "s3://lake/tests/" }));
  });

  test("a metastore that cannot be read is a failure, and no reason to skip", async () => {
    attachRootless();
    service.inject({ path: /current-metastore-assignment/, times: Infinity, fault: { status: 403 } });
    for (const subject of external)
      await expect(stage(subject, newRun(service))).rejects.toMatchObject({ status: 403 });
  });
});
