import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import _ from "lodash";
import { Runtime } from "../../src/api/runtime.js";
import { configSource } from "../../src/api/sign-in/settings.js";
import { TYPE_NAMES } from "../../src/providers/registry.js";
import { COMPARED, DIFFERENCES } from "./differences.js";

const OFFICIAL = dirname(require.resolve("@pulumi/databricks"));

/** The rows of the tables under a heading, without their headers. A cell is the list of what it has in code type. */
function rowsUnder(page: string, heading: string): string[][][] {
  const text = readFileSync(join(__dirname, "../../docs", page), "utf8");
  const section = text.split(/^## /m).find((each) => each.startsWith(`${heading}\n`)) ?? "";
  const rows = section.replace(/^\|.*\n\| -.*\n/gm, "").match(/^\|.*/gm) ?? [];
  return rows.map((row) => _.tail(row.split("|")).map((cell) => _.map([...cell.matchAll(/`([^`]+)`/g)], 1)));
}

test("moving.md lists the arguments that differ", () => {
  // A row with no type goes on with the type above it.
  let current = "";
  const listed = rowsUnder("moving.md", "Arguments that differ").flatMap(([[type], fields]) => {
    current = type ?? current;
    return fields.map((field) => `${current}.${field}`);
  });

  expect(listed.sort()).toEqual(Object.keys(DIFFERENCES).sort());
});

test("moving.md has a row for each type, and names only official resources that exist", () => {
  const rows = rowsUnder("moving.md", "Find the new class");
  const classes = readdirSync(OFFICIAL).map((file) => _.upperFirst(file.replace(/\.d\.ts$/, "")));
  const withNoCounterpart = ["AccessConnector", "AzureWorkspace", "Elastigroup", "WorkspaceFolder"];

  expect(_.uniq(rows.flatMap(([, ours]) => ours)).sort()).toEqual(_.difference(TYPE_NAMES, withNoCounterpart).sort());
  expect(
    _.difference(
      rows.flatMap(([theirs]) => theirs),
      classes,
    ),
  ).toEqual([]);
  for (const [type, { official = type }] of Object.entries(COMPARED))
    expect(rows.find(([, ours]) => ours.includes(type))?.[0]).toContain(official);
});

test("official-provider.md lists each setting of the official provider that is not read", () => {
  const declarations = readFileSync(join(OFFICIAL, "config/vars.d.ts"), "utf8");
  const theirs = _.map([...declarations.matchAll(/export declare const (\w+)/g)], 1);
  const asked: string[] = [];
  configSource(new Runtime({ config: (key) => void asked.push(key.replace("databricks:", "")) }));
  // A user name is read only to say that it no longer signs in.
  const read = [..._.without(asked, "username"), "rateLimit", "httpTimeoutSeconds", "retryTimeoutSeconds"];

  const listed = rowsUnder("official-provider.md", "Settings that are not read").flatMap(([names]) => names);

  expect(listed.sort()).toEqual(_.difference(theirs, read).sort());
});
