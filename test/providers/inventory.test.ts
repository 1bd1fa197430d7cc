import _ from "lodash";
import { Runtime } from "../../src/api/runtime.js";
import { Inventory } from "../../src/providers/inventory.js";
import { emulated } from "../direct/index.js";
import { signedInAs } from "./access/setting.js";

const service = emulated();
const list = (type: string, place = {}) => new Inventory(new Runtime({ env: service.env }), type, place).list();

test("a directory's list holds only what is of the type and lies directly in it", async () => {
  service.addFile("/Shared/etl/setup.sh");
  service.addFile("/Shared/etl/lib/app.whl");
  const idsIn = async (type: string, directory: string) => _.map(await list(type, { directory }), "id");

  expect(await idsIn("WorkspaceFile", "/Workspace/Shared/etl/")).toEqual(["/Shared/etl/setup.sh"]);
  expect(await idsIn("Directory", "/Shared/etl")).toEqual(["/Shared/etl/lib"]);
  expect(await idsIn("Notebook", "/Shared/etl")).toEqual([]);
  expect(await idsIn("WorkspaceFile", "/Shared/etl/setup.sh")).toEqual([]);
  expect(await idsIn("WorkspaceFile", "/Shared/missing")).toEqual([]);
});

test("an admin's list of tokens holds everyone's, and another's holds their own", async () => {
  service.addUser("ada@example.com");
  const token = signedInAs(service, "ada@example.com").env.DATABRICKS_TOKEN;
  service.addPersonalToken("theirs");
  const own = await list("Token", { workspace: { host: service.url, auth: { token } } });

  expect(own).toHaveLength(1);
  expect(_.map(await list("Token"), "name")).toEqual(expect.arrayContaining(["theirs", own[0].name]));
});

test("a list with no parent, or of a type that has none, is refused before any call", async () => {
  await expect(list("Secret")).rejects.toThrow("A list of Secret needs scope.");
  await expect(list("Permissions")).rejects.toThrow("The objects of Permissions cannot be listed.");
  expect(service.requests).toEqual([]);
});
