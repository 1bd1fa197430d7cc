import { getAzureWorkspace } from "../../src/index.js";
import { emulated } from "../direct/index.js";
import { ARM_ID, stackOn, workspace } from "../providers/azure/setting.js";

const service = emulated({ cloud: "azure" });

beforeEach(() => jest.replaceProperty(process, "env", { ...process.env, ...service.azureEnv }));

test("getAzureWorkspace gives a connection that resources can use, and says when there is no such workspace", async () => {
  const stack = stackOn(service);
  await stack.up(workspace({ tags: { team: "data" } }));

  const found = await getAzureWorkspace({ name: "Analytics", resourceGroupName: "data" });

  expect(found).toMatchObject({ url: service.url, location: "westeurope", tags: { team: "data" } });
  expect(found.resourceId.toLowerCase()).toBe(ARM_ID.toLowerCase());
  await stackOn(service).up((declare) =>
    declare("Directory", "/Shared/etl", { workspace: found.connection, path: "/Shared/etl" }),
  );
  expect(service.workspace(found.workspaceId).grantsAt("/Shared/etl")).toBeDefined();
  await expect(getAzureWorkspace({ name: "other", resourceGroupName: "data" })).rejects.toThrow(
    "There is no workspace of that name",
  );
});
