import { serve } from "../server";
import { failureOf, runtimeWith } from "../setting";
import { callWorkspace, LIST } from "./calls";

jest.mock("execa", () => {
  throw new Error("execa is loaded");
});
jest.mock("google-auth-library", () => {
  throw new Error("google-auth-library is loaded");
});

test("a method's library is loaded only when that method is used", async () => {
  const { url: host } = await serve();
  const google = { DATABRICKS_CLOUD: "gcp", GOOGLE_CREDENTIALS: '{"type": "service_account"}' };
  const failureWith = async (env) => (await failureOf(callWorkspace(runtimeWith(env), { host }))).message;

  expect((await callWorkspace(runtimeWith({ ...google, DATABRICKS_TOKEN: "t" }), { host })).status).toBe(200);
  expect(await failureWith(google)).toBe("google-auth-library is loaded");
  expect(await failureWith({})).toBe("execa is loaded");
});

test("undici is loaded at the first call", async () => {
  const { url: host } = await serve();
  jest.resetModules();
  jest.doMock("undici", () => {
    throw new Error("undici is loaded");
  });
  const { workspaceClient } = await import("../../../src/api/databricks");
  const http = workspaceClient(runtimeWith({ DATABRICKS_TOKEN: "t" }), { host });
  await expect(http.send(LIST)).rejects.toThrow("undici is loaded");
});
