import { emulated } from "../../direct/index.js";
import { ARM_ID, BY_HAND, stackOn } from "./setting.js";

const service = emulated({ cloud: "azure" });

/** A directory in a workspace that someone else made. */
async function deployed() {
  service.switches.deletedWorkspaceSaysForbidden = true;
  const made = service.azure.addWorkspace("Data", "analytics", BY_HAND);
  const workspace = { host: service.url, workspaceId: made.workspaceId, azureResourceId: ARM_ID };
  const stack = stackOn(service);
  await stack.up((declare) => declare("Directory", "etl", { workspace, path: "/Shared/etl" }));
  const replace = () => {
    made.delete();
    const properties = {
      ...BY_HAND.properties,
      managedResourceGroupId: `${BY_HAND.properties.managedResourceGroupId}2`,
    };
    service.azure.addWorkspace("Data", "analytics", { ...BY_HAND, properties });
  };
  return { stack, replace };
}

const failCalls = (status: number) => service.inject({ path: /^\/api\//, times: Infinity, fault: { status } });

describe.each(["refresh", "destroy"] as const)("a %s of what a workspace held", (command) => {
  test.each([undefined, 400, 500])("drops it once Azure shows a successor (the host's answer: %s)", async (status) => {
    const { stack, replace } = await deployed();
    replace();
    if (status) failCalls(status);
    await stack[command]();
    expect(stack.state).toEqual([]);
  });

  test("fails with the first error if Azure cannot be asked", async () => {
    const { stack, replace } = await deployed();
    replace();
    service.inject({ path: /^\/subscriptions/, times: Infinity, fault: { status: 403 } });
    expect((await stack.failing[command]()).errors).toEqual([expect.stringContaining("Request refused.")]);
    expect(stack.state).toHaveLength(1);
  });

  test("fails while Azure still has the workspace", async () => {
    const { stack } = await deployed();
    failCalls(403);
    await stack.failing[command]();
    expect(stack.state).toHaveLength(1);
  });
});
