import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import _ from "lodash";
import type { Emulator } from "../../src/emulator/index.js";
import { resourceTypes } from "../../src/providers/registry.js";
import { emulated } from "../direct/index.js";
import { newStack, type Stack } from "../engine/index.js";
import type { Program } from "../engine/inline.js";
import { fromText, noteCalls, type Programs, RECORDED_AT, replay, stillOptions, toText } from "./recording.js";

const RELEASES = readdirSync(__dirname).filter((name) => /^\d/.test(name));
const CLOUDS = ["aws", "azure", "gcp"] as const;
const fileOf = (release: string, cloud: string) => join(__dirname, release, `${cloud}.json`);

function stackOn(service: Emulator): Promise<Stack> {
  return newStack(service, { env: service.cloud === "azure" ? service.azureEnv : service.accountEnv });
}

async function programOf(release: string, service: Emulator): Promise<Program> {
  const { programs }: { programs: Programs } = await import(join(__dirname, release, "programs.ts"));
  service.clock.set(RECORDED_AT);
  return programs[service.cloud](service);
}

async function record(release: string, service: Emulator): Promise<void> {
  const [stack, program, calls] = [await stackOn(service), await programOf(release, service), noteCalls(service)];
  await stack.up(program);
  const exported = join(stack.home, "state.json");
  await stack.cli(["stack", "export", "--show-secrets", `--file=${exported}`]);
  writeFileSync(
    fileOf(release, service.cloud),
    toText(service, { calls, state: JSON.parse(readFileSync(exported, "utf8")) }),
  );
  service.reset();
}

describe.each(CLOUDS)("on %s", (cloud) => {
  const service = emulated(stillOptions(cloud));

  test.each(RELEASES)("a stack that %s stored refreshes and deploys quietly, and is destroyed", async (release) => {
    if (process.env.PLUMBLINE_RECORD && !existsSync(fileOf(release, cloud))) await record(release, service);
    const { calls, state } = fromText(service, readFileSync(fileOf(release, cloud), "utf8"));
    const [stack, program] = [await stackOn(service), await programOf(release, service)];
    await replay(service, calls);
    const stored = join(stack.home, "state.json");
    writeFileSync(stored, JSON.stringify(state));
    await stack.cli(["stack", "import", `--file=${stored}`]);
    const ids = _.map(stack.resources(), "id").sort();

    await stack.expectQuiet(program);

    expect(_.map(stack.resources(), "id").sort()).toEqual(ids);
    expect(_.flatMap(stack.resources(), "outputs.drift")).toEqual([]);
    expect((await stack.destroy()).writes).not.toEqual([]);
    expect(stack.resources()).toEqual([]);
  });
});

test("every resource type is in a stored stack", () => {
  const texts = RELEASES.flatMap((release) => CLOUDS.map((cloud) => readFileSync(fileOf(release, cloud), "utf8")));
  const types = texts.flatMap((text) =>
    JSON.parse(text).state.deployment.resources.map(({ type }) => type.split(":").at(-1)),
  );
  expect(_.difference(_.map([...resourceTypes()], "type"), types)).toEqual([]);
});
