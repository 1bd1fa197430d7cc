import _ from "lodash";
import { AzureWorkspace } from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";
import { ARM_ID, PLACE } from "../../providers/azure/setting.js";
import { accountOf, contents, fromResource, held, platform, WHOLE } from "./setting.js";

const service = emulated({ clock: "real", cloud: "azure" });
const INSIDE = ["unity", "entry", "warehouse", "password", "dashboards", "etl"];
const OUTSIDE = ["analysts", "lake", "network", "region"];
const REFUSAL =
  /AzureWorkspace "analytics" would be destroyed and made again, because (\w+) changed.* set allowReplace: true/;
const names = (stack) =>
  stack
    .resources()
    .map(({ urn }) => urn.split("::").at(-1))
    .sort();

test("a workspace is replaced only when that is allowed, takes its contents along, and is dropped only once it is gone", async () => {
  const given = accountOf(service);
  const program =
    (region, args = {}) =>
    () =>
      contents(platform({ ...given, location: fromResource("region", region, region), ...args }).connection);
  const stack = await newStack(service, { env: service.azureEnv });
  await stack.up(program("westeurope"));
  const old = held(service);

  const renamed = await stack.failing.preview(program("westeurope", { name: "successor" }));
  expect(REFUSAL.exec(renamed.output)?.[1]).toBe("name");

  expect(_.pick(await stack.preview(program("northeurope")), "changes", "warnings")).toEqual({
    changes: { region: "update", analytics: "update" },
    warnings: [expect.stringContaining("may be replaced: location is not known yet")],
  });
  const moved = await stack.failing.up(program("northeurope"));
  expect([REFUSAL.exec(moved.output)?.[1], moved.requests]).toEqual(["location", []]);

  const allowed = program("northeurope", { allowReplace: true });
  const { changes, writes } = await stack.up(allowed);
  expect(changes).toEqual(Object.fromEntries(["analytics", ...INSIDE].map((name) => [name, "replace"])));
  expect(writes.filter((write) => write.includes("/subscriptions/"))).toEqual([`DELETE ${ARM_ID}`, `PUT ${ARM_ID}`]);
  expect(service.azure.workspace("analytics").details.location).toBe("northeurope");
  expect(held(service)).toMatchObject({ ...WHOLE, metastoreId: given.metastoreId });
  expect(held(service).workspaceId).not.toBe(old.workspaceId);
  // A refresh has the config of the last deploy.
  await stack.expectQuiet(allowed, { config: { "plumbline:retryTimeoutSeconds": 1 } });

  service.inject({ path: /^\/api\/2\.\d\/(?!accounts)/, fault: "reset", times: Infinity });
  await stack.failing.refresh();
  expect(names(stack)).toEqual(["analytics", ...INSIDE, ...OUTSIDE].sort());

  service.clearFaults();
  service.azure.workspace("analytics").delete();
  expect((await stack.refresh()).writes).toEqual([]);
  expect(names(stack)).toEqual(OUTSIDE);
});

test("bad input stops the preview, which names every field and its fix", async () => {
  const stack = await newStack(service, { env: service.azureEnv });
  const parameters = { customPublicSubnetName: "hosts", prepareEncryption: true };
  const { output, requests } = await stack.failing.preview(() => {
    new AzureWorkspace("analytics", { ...PLACE, sku: "standard", parameters });
  });
  expect(output).toContain(
    "needs customVirtualNetworkId and customPrivateSubnetName beside it. Give all three, or none.",
  );
  expect(output).toContain('parameters.prepareEncryption needs the premium tier. Set sku: "premium", or remove it.');
  expect(requests).toEqual([]);
});
