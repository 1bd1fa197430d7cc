import { pathToFileURL } from "node:url";
import _ from "lodash";
import * as source from "../../src/index.js";
import type { LoggedRequest } from "../../src/emulator/index.js";
import { emulated } from "../direct/index.js";
import { isolatedEnvironment } from "../engine/environment.js";
import { newStack, temporaryFolder } from "../engine/index.js";
import { manifest, pack } from "./package.js";
import { Project } from "./project.js";

const OLDEST_SDK = manifest.peerDependencies["@pulumi/pulumi"].replace("^", "");
const NEWER_SDK = manifest.devDependencies["@pulumi/pulumi"];
const NEXT_VERSION = "99.0.0";
const CREATES = ["POST /api/2.0/secrets/scopes/create", "POST /api/2.1/clusters/create"];

const service = emulated({ clock: "real" });
let project: Project;

const install = (tarball: string, sdk: string) =>
  project.run(["npm", "install", "--prefer-offline", "--no-audit", "--no-fund", tarball, `@pulumi/pulumi@${sdk}`]);

/** The versions of the library that made an operation's calls. */
const callers = ({ requests }: { requests: LoggedRequest[] }) =>
  _.uniq(requests.map(({ headers }) => /pulumi-plumbline\/(\S+)/.exec(String(headers["user-agent"]))?.[1]));

beforeAll(async () => {
  project = new Project();
  project.write("package.json", { private: true });
  await install(await pack(), OLDEST_SDK);
  project.write("Pulumi.yaml", { name: "user", runtime: "nodejs", main: "index.cjs" });
  for (const file of ["index.cjs", "inline.cjs"]) project.addProgram(file);
});

test.each([
  ["CommonJS", `Promise.resolve(require("pulumi-plumbline"))`],
  ["an ES module", `import("pulumi-plumbline")`],
])("%s gets every name that the source exports", async (_system, loading) => {
  const script = `${loading}.then((all) => console.log(Object.values(all).map((each) => each.name).join()))`;
  const names = (await project.run(["node", "-e", script])).split(",");

  expect(_.compact(names).sort()).toEqual(Object.keys(source).sort());
});

test.each(["pulumi-plumbline", "plumbline"])("npx finds %s in the project, and fetches nothing", async (name) => {
  expect(await project.run(["npx", "--offline", "--no", "--", name, "--version"])).toBe(manifest.version);
});

test("an inline Automation API program deploys a cluster", async () => {
  const clusterId = await project.run(["node", "inline.cjs"], {
    ...(await isolatedEnvironment(temporaryFolder())),
    ...service.env,
    PULUMI_BACKEND_URL: pathToFileURL(temporaryFolder()).href,
    PULUMI_CONFIG_PASSPHRASE: "test",
  });

  expect(service.writes()).toEqual(CREATES);
  expect(clusterId).toBe(service.cluster("etl").id);
});

test("a deploy from a shell stays quiet when the library and the SDK are upgraded, and the new code takes over", async () => {
  const stack = await newStack(service, { project: "user", folder: project.folder });
  const first = await stack.up();
  expect(first.writes).toEqual(CREATES);
  expect(first.outputs.clusterId).toBe(service.cluster("etl").id);
  expect(callers(first)).toEqual([manifest.version]);
  const stored = _.pick(stack.resource("etl"), "id", "inputs", "outputs");

  await install(await pack(NEXT_VERSION), NEWER_SDK);
  expect(project.versionOf("@pulumi/pulumi")).toBe(NEWER_SDK);

  // No deploy has yet run, so this refresh has only what the old version stored.
  const refreshed = await stack.refresh();
  expect(refreshed.changes).toEqual({});
  expect(callers(refreshed)).toEqual([NEXT_VERSION]);

  await stack.expectQuiet();
  expect(_.pick(stack.resource("etl"), "id", "inputs", "outputs")).toEqual(stored);

  const destroyed = await stack.destroy();
  expect(destroyed.writes).toEqual(["POST /api/2.1/clusters/permanent-delete", "POST /api/2.0/secrets/scopes/delete"]);
  expect(callers(destroyed)).toEqual([NEXT_VERSION]);
});
