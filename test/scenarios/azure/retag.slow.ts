import * as pulumi from "@pulumi/pulumi";
import _ from "lodash";
import { accountFrom, Group, Token, workspaceFrom } from "../../../src/index.js";
import { emulated, UNKNOWN } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";
import { ARM_ID, bodyIn } from "../../providers/azure/setting.js";
import { accountOf, contents, held, platform, refusedSignIns, WHOLE } from "./setting.js";

const service = emulated({ clock: "real", cloud: "azure", switches: { armRespells: true } });
const RETAGGED = { network: "update", analytics: "update" };

test("a new tag is one write, and changes nothing else, while the network's id is unknown in preview", async () => {
  const given = accountOf(service);
  const program = (team) => () => {
    const outputs = platform({ ...given, team });
    contents(outputs.connection);
    return outputs;
  };
  const stack = await newStack(service, { env: service.azureEnv });

  service.azure.setPolicyTags({ costCentre: "4711" });
  const { outputs } = await stack.up(program("data"));
  service.azure.setPolicyTags({});
  const before = held(service);
  expect(before).toMatchObject({ ...WHOLE, metastoreId: given.metastoreId });
  const { workspaceId } = before;
  expect(outputs).toEqual({
    connection: { host: service.url, workspaceId, azureResourceId: ARM_ID },
    url: service.url,
    workspaceId,
    resourceId: ARM_ID,
  });

  let known;
  const preview = await stack.preview(() => void pulumi.output(program("ml")()).apply((values) => (known = values)));
  const planned = preview.events.find((event) => event.resourcePreEvent?.metadata.urn.endsWith("::analytics"));
  expect(planned.resourcePreEvent.metadata.new.inputs.parameters.customVirtualNetworkId).toBe(UNKNOWN);
  expect(_.pick(preview, "changes", "warnings", "requests")).toEqual({ changes: RETAGGED, warnings: [], requests: [] });
  expect(known).toEqual(outputs);

  const deployed = await stack.up(program("ml"));
  expect(_.pick(deployed, "changes", "writes", "outputs")).toEqual({
    changes: RETAGGED,
    writes: [`PATCH ${ARM_ID}`],
    outputs,
  });
  expect(bodyIn(deployed)).toEqual({ tags: { team: "ml", stage: "prod", costCentre: "4711" } });
  expect(held(service)).toEqual(before);

  expect([deployed, await stack.expectQuiet(program("ml"))].flatMap(refusedSignIns)).toEqual([]);

  expect((await stack.destroy()).warnings).toEqual([]);
  expect([service.azure.workspaces(), service.azure.connectors(), stack.resources()]).toEqual([[], [], []]);
});

test("a new tag in one stack changes nothing in the stack that fills the workspace", async () => {
  const given = accountOf(service);
  const env = service.azureEnv;
  const owner = await newStack(service, { name: "platform", env });
  const user = await newStack(service, { name: "team", backend: owner.backend, env });
  const owning = (team) => () => ({ ...platform({ ...given, team }), account: given.account });
  const using = () => {
    const reference = new pulumi.StackReference(owner.fullName);
    contents(workspaceFrom(reference, "connection"));
    new Group("guests", { account: accountFrom(reference, "account") });
  };

  const { outputs } = await owner.up(owning("data"));
  await user.up(using);
  const before = held(service);
  expect(before).toMatchObject({ ...WHOLE, workspaceId: outputs.workspaceId });
  expect(service.accountIdentities.group("guests")).toBeDefined();
  expect(owner.stateText()).not.toContain("ciphertext");

  expect((await owner.preview(owning("ml"))).changes).toEqual(RETAGGED);
  expect(_.pick(await owner.up(owning("ml")), "writes", "outputs")).toEqual({ writes: [`PATCH ${ARM_ID}`], outputs });

  expect(_.pick(await user.preview(using), "changes", "warnings")).toEqual({ changes: {}, warnings: [] });
  expect(refusedSignIns(await user.expectQuiet(using))).toEqual([]);
  expect(held(service)).toEqual(before);

  const mistaken = await user.failing.up(() => {
    new Token("dashboards", { workspace: workspaceFrom(new pulumi.StackReference(owner.fullName), "url") });
  });
  expect(mistaken.output).toContain(`The output "url" of stack "${owner.fullName}" is not a workspace's connection`);
  expect(mistaken.writes).toEqual([]);
});
