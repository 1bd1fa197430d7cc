import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import _ from "lodash";
import { ACCOUNT_AREAS, NOT_EXPORTED, SPOT_AREAS, WORKSPACE_AREAS } from "../../src/cli/export/areas.js";
import { writeNewFiles } from "../../src/cli/export/new-files.js";
import { Notes } from "../../src/cli/export/notes.js";
import { projectIn } from "../../src/cli/export/project.js";
import { ACCOUNT_KINDS, WORKSPACE_KINDS } from "../../src/cli/export/selection.js";
import { TYPE_NAMES } from "../../src/providers/registry.js";
import { temporaryFolder } from "../engine/folders.js";

test("every type is exported, or has a reason not to be", () => {
  const areas = [...WORKSPACE_AREAS, ...ACCOUNT_AREAS, ...SPOT_AREAS];
  const exported = _.uniq(areas.flatMap(({ kinds }) => _.map(Object.values(kinds).flat(), "type")));
  expect([...exported, ...Object.keys(NOT_EXPORTED)].sort()).toEqual([...TYPE_NAMES].sort());
});

test.each([
  ["workspace", WORKSPACE_AREAS, WORKSPACE_KINDS],
  ["account", ACCOUNT_AREAS, ACCOUNT_KINDS],
])("--only has a word for all that an export of a %s covers", (_place, areas, words) => {
  expect(areas.flatMap(({ kinds }) => Object.keys(kinds)).sort()).toEqual([...words].sort());
});

test("a note about thousands of objects is one line, in which no name acts on a terminal", () => {
  const notes = new Notes();
  for (const index of _.range(3000))
    notes.skip("Schema", { id: `${index}\n`, name: `s${index}\u001b` }, "is built in.");

  expect(notes.brief()).toEqual([
    'Skipped 3000 × Schema ("s0\\u001b", "s1\\u001b", "s2\\u001b" and 2997 more): each is built in.',
  ]);
  expect(notes.full()).toHaveLength(3000);
  expect(notes.full().join("")).not.toMatch(/\p{Cc}/u);
});

test.each([
  ["git+ssh://git@example.com/acme/plumbline.git#v1", "git+ssh://git@example.com/acme/plumbline.git#v1"],
  ["https://example.com/ours.tgz", "https://example.com/ours.tgz"],
  ["./vendor/ours.tgz", "file:../vendor/ours.tgz"],
  ["link:../ours", "link:../../ours"],
  ["git+https://hunter2@example.com/ours.git", undefined],
  ["git+ssh://git:hunter2@example.com/ours.git", undefined],
  ["https://example.com/ours.tgz?X-Amz-Signature=hunter2", undefined],
])("a project that has the library from %s gives a new one %s", (source, expected) => {
  const home = temporaryFolder();
  writeFileSync(join(home, "package.json"), JSON.stringify({ dependencies: { "pulumi-plumbline": source } }));
  const before = process.cwd();
  process.chdir(home);
  try {
    const { dependencies } = JSON.parse(projectIn("infra").files.get("package.json"));
    expect(dependencies["pulumi-plumbline"]).toBe(expected);
  } finally {
    process.chdir(before);
  }
});

describe("the files of a project", () => {
  const files = (...paths: string[]) => new Map(paths.map((path) => [path, "new"]));

  test("are written beside others' files, and never over one", () => {
    const folder = temporaryFolder();
    writeFileSync(join(folder, "jobs.ts"), "theirs");
    symlinkSync(join(folder, "nowhere"), join(folder, "sql.ts"));

    expect(() => writeNewFiles(folder, files("index.ts", "jobs.ts", "sql.ts"))).toThrow(
      "already has jobs.ts and sql.ts. Nothing was written.",
    );
    expect(readdirSync(folder).sort()).toEqual(["jobs.ts", "sql.ts"]);
    writeNewFiles(folder, files("index.ts"));
    expect(["index.ts", "jobs.ts"].map((name) => readFileSync(join(folder, name), "utf8"))).toEqual(["new", "theirs"]);
  });

  test("are all taken back if one cannot be written", () => {
    const parent = temporaryFolder();
    mkdirSync(join(parent, "old"));
    const clashing = files("index.ts", "dashboards/a.json", "index.ts/b.json");

    for (const folder of ["old", "new/deep"])
      expect(() => writeNewFiles(join(parent, folder), clashing)).toThrow(/which is as it was.*give --out another/);
    expect([readdirSync(join(parent, "old")), existsSync(join(parent, "new"))]).toEqual([[], false]);
  });

  test("need a folder", () => {
    const path = join(temporaryFolder(), "index.ts");
    writeFileSync(path, "");
    expect(() => writeNewFiles(path, files("index.ts"))).toThrow("is a file, and --out takes a folder");
  });
});
