import { createHash } from "node:crypto";
import _ from "lodash";
import { DirectStack } from "../../direct/index.js";
import { deployed, fileWrites, held, LIBS, project, saved, service, UPLOADS, WHEEL } from "./setting.js";

describe("content", () => {
  test("a large file arrives whole after a failed attempt, and the emulator keeps only its size and hash", async () => {
    const bytes = Buffer.alloc(9 * 2 ** 20, "0123456");
    service.inject({ ...UPLOADS, fault: "reset" });

    await deployed({ file: saved(bytes) });

    const sha256 = createHash("sha256").update(bytes).digest("hex");
    expect(_.omit(service.volumeFiles.get(WHEEL), "modifiedAt")).toEqual({ size: bytes.length, sha256 });
  });

  test("an upload that gets no answer is cut, and sent again", async () => {
    const stack = await deployed();
    service.inject({ ...UPLOADS, fault: "hangBefore" });

    await stack.up(project({ file: { content: "two" } }), { config: { "plumbline:httpTimeoutSeconds": 1 } });

    expect(held()).toEqual([[WHEEL, "two"]]);
  });
});

describe("the volume", () => {
  test.each([
    ["catalog", "/Volumes/new/raw/libs"],
    ["schema", "/Volumes/sales/new/libs"],
    ["volume", "/Volumes/sales/raw/new"],
  ])("a renamed %s is followed with no write", async (part, root) => {
    const stack = await deployed();
    const renamed = project({ [part]: { name: "new" } });

    const result = await stack.up(renamed);

    expect([result.changes.etl, fileWrites(result)]).toEqual(["update", []]);
    expect(stack.resource("etl").outputs.volumePath).toBe(`${root}/wheels/etl.whl`);
    await stack.expectQuiet(renamed);
  });

  test("a full path that follows a rename is uploaded again, and the file is not deleted", async () => {
    const stack = await deployed({ isPlain: true });
    const renamed = project({ isPlain: true, schema: { name: "new" } });

    const result = await stack.up(renamed);

    expect(fileWrites(result)).toEqual(["PUT /Volumes/sales/new/libs/wheels/etl.whl"]);
    await stack.expectQuiet(renamed);
  });

  test.each([false, true])("a file whose resource is renamed along with it stays (alias: %s)", async (hasAlias) => {
    const stack = await deployed({ isPlain: true });
    const way = hasAlias ? { options: { aliases: ["etl"] } } : { file: { ifExists: "adopt" } };

    await stack.up(project({ isPlain: true, volume: { name: "new" }, name: "renamed", ...way }));

    expect(held()).toEqual([["/Volumes/sales/raw/new/wheels/etl.whl", "one"]]);
  });

  test("after someone else's rename the file stays in state, and a namesake's file is left alone", async () => {
    const stack = await deployed();
    service.volumes.get("sales.raw.libs").edit({ new_name: "moved" });
    service.volumes.add({ catalog_name: "sales", schema_name: "raw", name: "libs" });
    service.volumeFiles.put(WHEEL, "theirs");

    const { warnings } = await stack.refresh();
    await stack.destroy({ target: "etl" });

    expect(warnings).toContainEqual(expect.stringContaining("is now at /Volumes/sales/raw/moved/wheels/etl.whl"));
    expect(held()).toEqual([[WHEEL, "theirs"]]);
  });

  test("one that is renamed between two calls of a refresh is not taken for gone", async () => {
    const stack = await deployed();
    const before = () => service.volumes.get("sales.raw.libs").edit({ new_name: "moved" });
    service.inject({ method: "HEAD", path: UPLOADS.path, fault: { before } });

    await stack.refresh();

    expect(_.map(stack.state, "name")).toContain("etl");
  });

  test.each([false, true])(
    "one that is replaced under its name gets the file again (full path: %s)",
    async (isPlain) => {
      const parts = { isPlain, volume: { allowReplace: true, forceDestroy: true } };
      const stack = await deployed(parts);

      const { changes } = await stack.up(project(parts), { replace: "libs" });

      expect([changes, held()]).toEqual([{ libs: "replace", etl: "replace" }, [[WHEEL, "one"]]]);
      await stack.expectQuiet(project(parts));
    },
  );

  test("one that is replaced under a new name is emptied in time, and needs no forceDestroy", async () => {
    const stack = await deployed({ volume: { allowReplace: true } });

    await stack.up(project({ volume: { allowReplace: true, name: "new" } }), { replace: "libs" });

    expect(held()).toEqual([["/Volumes/sales/raw/new/wheels/etl.whl", "one"]]);
    expect(service.lostData()).toEqual([]);
  });

  test("another volume under the same volumeId is refused with no write", async () => {
    const stack = await deployed();

    const { errors, writes } = await stack.failing.up(project({ file: { volumeName: "sales.raw.other" } }));

    expect({ errors, writes }).toEqual({ errors: [expect.stringContaining("has not been renamed")], writes: [] });
  });

  test("one that is not there is named", async () => {
    const { errors } = await new DirectStack(service).failing.up(project({ file: { volumeName: "sales.raw.other" } }));

    expect(errors).toEqual([expect.stringContaining("there is none named sales.raw.other")]);
  });

  test("a destroy takes the directories that it leaves empty, so the volume can go", async () => {
    service.switches.emptyVolumeDirectoriesStay = true;
    const stack = await deployed({ file: { path: "a/b/etl.whl" } });

    await stack.destroy();

    expect([service.volumes.list(), service.lostData()]).toEqual([[], []]);
  });

  test("others' files keep their directory, and the volume", async () => {
    const stack = await deployed();
    service.volumeFiles.put(`${LIBS}/wheels/theirs.whl`, "theirs");

    const { errors } = await stack.failing.destroy();

    expect(errors).toEqual([expect.stringContaining("forceDestroy")]);
    expect(held()).toEqual([[`${LIBS}/wheels/theirs.whl`, "theirs"]]);
  });
});
