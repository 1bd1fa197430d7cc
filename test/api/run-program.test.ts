import { runProgram } from "../../src/api/run-program.js";

const node = (script: string, seconds = 60) => runProgram(process.execPath, ["-e", script], {}, { seconds });
const timers = () => process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length;

test("a program that is missing leaves no timer to keep the process alive", async () => {
  const before = timers();
  expect(await runProgram("no-such-program", [], {}, { seconds: 60 })).toEqual({ how: "missing" });
  expect(timers()).toBeLessThanOrEqual(before);
});

test("a program that does not end is stopped", async () => {
  expect(await node("setInterval(() => {}, 1000)", 0.1)).toEqual({ how: "timedOut" });
});

test("a failure gives its reason, and never what went to standard output", async () => {
  expect(await node("console.log('token'); process.exit(3)")).toEqual({ how: "failed", reason: "exit code 3" });
  expect(await node("console.error('log in'); process.exit(1)")).toEqual({ how: "failed", reason: "log in" });
});
