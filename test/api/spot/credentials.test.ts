import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Runtime } from "../../../src/api/runtime.js";
import { ambientSpotAccount, spotToken } from "../../../src/api/spot/credentials.js";
import { temporaryFolder } from "../../engine/folders.js";

const INI = "[default]\ntoken = t-file\naccount = act-file\n\n[prod]\naccount = act-prod\n";

/** The token and the account that are found, in a home folder with this credentials file. */
function found(file?: string, env = {}, config = {}) {
  const home = temporaryFolder();
  mkdirSync(join(home, ".spotinst"));
  if (file !== undefined) writeFileSync(join(home, ".spotinst/credentials"), file);
  const runtime = new Runtime({ env: { HOME: home, USERPROFILE: home, ...env }, config: (key) => config[key] });
  return [spotToken(runtime).token, ambientSpotAccount(runtime)];
}

test.each([
  ["INI", INI],
  ["JSON", '{ "token": "t-file", "account": "act-file" }'],
  ["YAML", "default:\n  token: t-file\n  account: act-file\n"],
])("the credentials file may be %s", (_format, file) => {
  expect(found(file)).toEqual(["t-file", "act-file"]);
});

test("config comes before the environment, and the file's account never meets another's token", () => {
  const env = { SPOTINST_TOKEN: "t-env", SPOTINST_ACCOUNT: "act-env" };
  expect(found(INI, env, { "spotinst:token": "t-config" })).toEqual(["t-config", "act-env"]);
  expect(found(INI, { SPOTINST_TOKEN: "t-env" })).toEqual(["t-env", undefined]);
});

test("a named profile borrows what it lacks, and one that is missing is named with those that are there", () => {
  expect(found(INI, { SPOTINST_CREDENTIALS_PROFILE: "prod" })).toEqual(["t-file", "act-prod"]);
  expect(() => found(INI, { SPOTINST_PROFILE: "test" })).toThrow(/\[test\] is not in .*, which has: default, prod/);
});

test("with no token, the error lists the places for one", () => {
  expect(() => found()).toThrow("Set one of: spotinst:token in Pulumi config; SPOTINST_TOKEN; token in profile");
});

test("a faulty file is named by its line, and is not quoted", () => {
  const faulty = () => found('{ "token": "hunter2" "account": }');
  expect(faulty).toThrow(/Line 1 of .* is neither JSON nor YAML/);
  expect(faulty).not.toThrow("hunter2");
});
