import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import execa from "execa";
import _ from "lodash";
import { SWITCHES } from "../../src/emulator/index.js";
import { addEstate, addGroups, addOddNames, PASSWORD } from "../cli/estate.js";
import { addGoogleWorkspace, addWholeAccount, addWholeWorkspace } from "../cli/export-estates.js";
import { exported, exportedTo, resourcesIn, run } from "../cli/programs.js";
import { emulated } from "../direct/index.js";
import { temporaryFolder } from "../engine/folders.js";
import { CHECKOUT, newStack } from "../engine/index.js";

const service = emulated({ clock: "real" });
const secretsFor = (project: string, keys: string[]) =>
  Object.fromEntries(keys.map((key) => [`${project}:${key}`, { secret: PASSWORD }]));

test.each([
  ["a workspace", [addEstate, addOddNames], {}],
  ["a Spot account", [addGroups], { spot: true }],
])("the export of %s deploys with no write, and is then quiet", async (_place, additions, selection) => {
  for (const add of additions) add(service);
  const { text, keys } = await exported(service, selection);
  const stack = await newStack(service, { config: secretsFor("scenario", keys) });

  expect(await stack.preview(() => run(text))).toMatchObject({ requests: [], warnings: [] });
  const { writes, warnings } = await stack.up(() => run(text));

  expect({ writes, warnings }).toEqual({ writes: [], warnings: [] });
  const idsOf = (resources) => resources.map(({ id }) => id).sort();
  expect(idsOf(stack.resources())).toEqual(idsOf(resourcesIn(text)));
  expect(stack.stateText()).not.toContain(PASSWORD);
  await stack.expectQuiet(() => run(text));
});

/** What `npm install` would give the project. */
function install(folder: string) {
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(CHECKOUT, join(folder, "node_modules/pulumi-plumbline"));
  for (const name of ["@pulumi", "@types", "typescript"])
    symlinkSync(join(CHECKOUT, "node_modules", name), join(folder, "node_modules", name));
}

const countOf = (notes: string[]) =>
  _.sum([...notes.find((note) => note.startsWith("Exported")).matchAll(/(\d+) ×/g)].map(([, count]) => Number(count)));

describe.each([
  ["workspace", addWholeWorkspace, { all: true }],
  ["account", addWholeAccount, { account: true }],
])("a whole %s", (_place, fill, selection) => {
  const service = emulated({ clock: "manual", metastore: true });

  test("is exported as a project that compiles, deploys with no write, and is then quiet", async () => {
    fill(service);
    service.clock.advance(3_600_000);
    const folder = join(temporaryFolder(), "Our Estate");
    const { notes, keys } = await exportedTo(folder, service, { ...selection, protect: true });
    install(folder);

    const flags = ["--noEmit", "--strict", "--noUnusedLocals", "--skipLibCheck", "--types", "node"];
    const tsc = await execa(process.execPath, [require.resolve("typescript/bin/tsc"), ...flags], {
      cwd: folder,
      reject: false,
    });
    expect(tsc).toMatchObject({ exitCode: 0, stdout: "" });

    const env = "account" in selection ? service.accountEnv : {};
    const stack = await newStack(service, { folder, env, config: secretsFor("our-estate", keys) });
    const { writes, warnings } = await stack.up();

    expect({ writes, warnings }).toEqual({ writes: [], warnings: [] });
    expect(_.map(stack.resources(), "protect")).toEqual(_.times(countOf(notes), () => true));
    expect(stack.stateText()).not.toContain(PASSWORD);
    await stack.expectQuiet(undefined, { env: { PULUMI_NODEJS_TRANSPILE_ONLY: "true" } });
  });
});

describe.each([
  ["a whole workspace", addWholeWorkspace, { all: true }, "aws"],
  ["a whole account", addWholeAccount, { account: true }, "aws"],
  ["an account on Google Cloud", addGoogleWorkspace, { account: true }, "gcp"],
])("with the unverified behaviours on, %s", (_place, fill, selection, cloud) => {
  const service = emulated({ clock: "manual", metastore: true, cloud });
  // On a clock that stood still, a throttled call would be refused for ever.
  let ticking: NodeJS.Timeout;
  beforeEach(() => void (ticking = setInterval(() => service.clock.advance(1000), 200)));
  afterEach(() => clearInterval(ticking));

  test("is exported as one program that deploys with no write, and is then quiet", async () => {
    Object.assign(
      service.switches,
      _.mapValues(SWITCHES, () => true),
    );
    fill(service);
    service.clock.advance(3_600_000);
    const { text, keys } = await exported(service, selection);
    const env = "account" in selection ? service.accountEnv : {};
    const stack = await newStack(service, { env, config: secretsFor("scenario", keys) });

    expect(_.pick(await stack.up(() => run(text)), "writes", "warnings")).toEqual({ writes: [], warnings: [] });
    await stack.expectQuiet(() => run(text));
  });
});
