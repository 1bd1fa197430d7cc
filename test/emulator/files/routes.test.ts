import { emulated, invalid, OK, refused } from "../client.js";

const base64 = (text) => Buffer.from(text).toString("base64");
const notebook = (path, more = {}) => ({ path, language: "SQL", content: base64("SELECT 1 \r\n"), ...more });

test("an import needs its parent, and overwrites only when told to and only its own type", async () => {
  const { post } = await emulated();
  expect(await post("workspace/import", notebook("/a/n"))).toEqual(refused("RESOURCE_DOES_NOT_EXIST", "parent", 404));
  expect(await post("workspace/mkdirs", { path: "/Workspace//a/" })).toEqual(OK);
  const made = await post("workspace/import", notebook("/a/n"));

  expect(await post("workspace/import", notebook("/a/n"))).toEqual(refused("RESOURCE_ALREADY_EXISTS"));
  expect(await post("workspace/import", notebook("/a/n", { overwrite: true }))).toEqual(made);
  expect(await post("workspace/import", notebook("/a/n", { overwrite: true, format: "RAW" }))).toEqual(
    refused("RESOURCE_ALREADY_EXISTS"),
  );
  expect(await post("workspace/mkdirs", { path: "/a/n/below" })).toEqual(refused("RESOURCE_ALREADY_EXISTS"));
  expect(await post("workspace/mkdirs", { path: "a" })).toEqual(invalid("doesn't start with '/'"));
});

test.each([
  [false, "SELECT 1 \r\n"],
  [true, "SELECT 1"],
])("exported source has a header, and is tidied: %s", async (notebookSourceTidied, source) => {
  const { post, get, send } = await emulated({ switches: { notebookSourceTidied } });
  await post("workspace/import", notebook("/n"));
  const exported = `-- Databricks notebook source\n${source}`;

  expect((await get("workspace/export", { path: "/n" })).body).toEqual({ content: base64(exported) });
  expect(await (await send("/api/2.0/workspace/export?path=/n&direct_download=true")).text()).toBe(exported);
});

test("a directory lists what it holds, and is deleted with it only when told to", async () => {
  const { emulator, post, get } = await emulated();
  emulator.addFile("/a/f", "abc");

  expect((await get("workspace/list", { path: "/a" })).body).toMatchObject({ objects: [{ path: "/a/f", size: 3 }] });
  expect(await post("workspace/delete", { path: "/a" })).toEqual(refused("DIRECTORY_NOT_EMPTY"));
  expect(await post("workspace/delete", { path: "/Shared", recursive: true })).toEqual(refused("DIRECTORY_PROTECTED"));
  expect(await post("workspace/delete", { path: "/a", recursive: true })).toEqual(OK);
  expect(emulator.paths()).toEqual([]);
});
