import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Runtime } from "../../src/api/runtime";

let folder;
beforeEach(() => (folder = mkdtempSync(join(tmpdir(), "plumbline-home-"))));
afterEach(() => rmSync(folder, { recursive: true }));

/** A path in the test's own home folder. */
export const home = (...names) => join(folder, ...names);

export function save(name, content, mode = 0o600) {
  mkdirSync(dirname(home(name)), { recursive: true });
  writeFileSync(home(name), content, { mode });
  return home(name);
}

/** A clock on which a sleep passes at once, and is noted. */
export function instantClock() {
  let time = Date.parse("2030-01-01T00:00:00Z");
  const sleeps = [];
  return {
    sleeps,
    now: () => time,
    advance: (milliseconds) => void (time += milliseconds),
    async sleep(milliseconds) {
      const end = time + milliseconds;
      sleeps.push(milliseconds);
      await new Promise(setImmediate);
      time = Math.max(time, end);
    },
  };
}

/** A runtime that sees nothing of this machine: no variable, profile or command but the test's own. */
export function runtimeWith(env = {}, config = {}, clock = instantClock()) {
  return new Runtime({ env: { HOME: home(), PATH: home("bin"), ...env }, config: (key) => config[key], clock });
}

export const saveProfiles = (text) => save(".databrickscfg", text);

/** Puts a shell script on the test's PATH, and gives a way to see the arguments of each of its runs. */
export function fakeCommand(name, script) {
  const log = save(`${name}.log`, "");
  save(`bin/${name}`, `#!/bin/sh\necho "$*" >> '${log}'\n${script}\n`, 0o700);
  return () => readFileSync(log, "utf8").split("\n").slice(0, -1);
}

/** The error that a call ends in. */
export const failureOf = (promise) =>
  promise.then(
    () => Promise.reject(new Error("The call succeeded.")),
    (error) => error,
  );
