import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { publish } from "../../tools/pulumi/cache.js";
import { findPulumi } from "../../tools/pulumi/find.js";
import { temporaryFolder } from "../engine/folders.js";

const OFFLINE_NPM = "echo 'pulumi: fetch failed' >&2; exit 1";
const ONLINE_NPM = `bin="$PULUMI_HOME/versions/$PULUMI_VERSION/bin"; /bin/mkdir -p "$bin"; echo released > "$bin/pulumi"`;
const GO = `[ "$1" = build ] || exit 0; /bin/mkdir bin; echo built > "$6"`;
const LAUNCHERS = ["pulumi-language-nodejs", "pulumi-resource-pulumi-nodejs"];

/** A machine that has only these programs, given as shell scripts. */
function machine(programs) {
  const [bin, cache] = [temporaryFolder(), temporaryFolder()];
  const log = join(bin, "calls");
  const install = (name, script) =>
    writeFileSync(join(bin, name), `#!/bin/sh\necho "${name} $1" >> "${log}"\n${script}\n`, { mode: 0o755 });
  for (const [name, script] of Object.entries(programs)) install(name, script);
  return {
    bin,
    install,
    find: () => findPulumi({ env: { PATH: bin, XDG_CACHE_HOME: cache }, say: () => undefined }),
    calls: () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []),
    cached: () => readdirSync(join(cache, "pulumi-plumbline")),
  };
}

test("the CLI on PATH comes first", () => {
  const { bin, find, calls } = machine({ pulumi: "", npm: ONLINE_NPM, go: GO });
  expect(find()).toBe(join(bin, "pulumi"));
  expect(calls()).toEqual([]);
});

test("a release is downloaded once, also where the npm launcher itself is on PATH", () => {
  const { bin, find, calls } = machine({ "run.js": "", npm: ONLINE_NPM, go: GO });
  symlinkSync("run.js", join(bin, "pulumi"));
  expect(readFileSync(find(), "utf8")).toBe("released\n");
  expect(readdirSync(dirname(find()))).toEqual(["pulumi"]);
  expect(calls()).toEqual(["npm exec"]);
});

test("when the download fails the CLI is built, and neither is tried again", () => {
  const { find, calls } = machine({ npm: OFFLINE_NPM, go: GO });
  expect(readFileSync(find(), "utf8")).toBe("built\n");
  expect(readdirSync(dirname(find()))).toEqual(expect.arrayContaining(LAUNCHERS));
  expect(calls()).toEqual(["npm exec", "go mod", "go get", "go build"]);
});

test("a build that is cut short leaves nothing that passes for a CLI", () => {
  const { find, install, cached } = machine({ npm: OFFLINE_NPM, go: `${GO}; kill -9 $$` });
  expect(find).toThrow("go build failed: SIGKILL");
  expect(cached()).toEqual([]);
  install("go", GO);
  expect(existsSync(find())).toBe(true);
});

test("of two builds at once, the first to finish stays", () => {
  const target = join(temporaryFolder(), "cli");
  const build = (draft, name) => {
    mkdirSync(join(draft, "bin", name), { recursive: true });
    return join(draft, "bin");
  };
  publish(target, (slow) => {
    publish(target, (quick) => build(quick, "quick"));
    return build(slow, "slow");
  });
  expect(readdirSync(target)).toEqual(["quick"]);
  expect(readdirSync(dirname(target))).toEqual(["cli"]);
});

test("with no way to get one, the message says what was tried and how to install Pulumi", () => {
  expect(machine({ npm: OFFLINE_NPM }).find).toThrow(/not on PATH.*fetch failed.*go is not installed.*Install Pulumi/s);
});

test.each(LAUNCHERS)("%s is renewed when it differs, and exits where there is no SDK", (name) => {
  const { find } = machine({ npm: OFFLINE_NPM, go: GO });
  const launcher = join(dirname(find()), name);
  writeFileSync(launcher, "// from an older checkout");
  find();
  const env = { PATH: dirname(process.execPath) };
  const { status, stderr } = spawnSync(launcher, { cwd: temporaryFolder(), env, encoding: "utf8" });
  expect(status).toBe(1);
  expect(stderr).toContain("@pulumi/pulumi cannot be found");
});
