import * as pulumi from "@pulumi/pulumi";
import { WorkspaceFolder } from "../../../src/resources/files/index.js";
import { settled } from "../../../src/sdk-internals/outputs.js";

test("under mocks no folder is read, and pathOf gives the name as it is", async () => {
  await pulumi.runtime.setMocks({
    newResource: ({ name, inputs }) => ({ id: name, state: inputs }),
    call: ({ inputs }) => inputs,
  });
  const code = new WorkspaceFolder("code", { path: "/Workspace/Shared/etl/", source: "not-here" });

  expect(await settled(code.pathOf("./etl/load.py"))).toBe("/Workspace/Shared/etl/etl/load.py");
  expect(await settled(code.pathOf(Promise.resolve(".")))).toBe("/Workspace/Shared/etl");
});
