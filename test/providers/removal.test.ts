// Removals that the contract does not reach, as they take a switch, a second change, or a field of a newer service.
import _ from "lodash";
import { DirectStack, emulated } from "../direct/index.js";
import { ADA, APPLICATION } from "./access/levels.js";
import { accountStack, configIn, SERVERLESS } from "./account/parts.js";
import { stackOn, workspace } from "./azure/setting.js";

const service = emulated();
const one = (type: string, args: object) => (declare) => declare(type, "it", args);
const keeping = (field: string) => ({ writes: [], warnings: [expect.stringContaining(`keeps ${field}`)] });

test.each([
  ["User", { userName: ADA }],
  ["ServicePrincipal", { applicationId: APPLICATION }],
])("the display name of a %s stays in a workspace, which may refuse to edit it", async (type, args) => {
  Object.assign(service.switches, { userRenameNeedsAccount: true, workspaceRenameRefused: true });
  const stack = new DirectStack(service);
  await stack.up(one(type, { ...args, displayName: "Ada" }));

  expect(await stack.up(one(type, args))).toMatchObject(keeping("displayName"));
  await stack.expectQuiet(one(type, args));
});

describe("a workspace of the account", () => {
  const program = (args = {}) => one("AwsWorkspace", { ...SERVERLESS, ...args });

  test("takes another change, though its last tag cannot go with it", async () => {
    const stack = accountStack(service);
    await stack.up(program({ customTags: { team: "data" } }));

    const { requests } = await stack.up(program({ networkConnectivityConfigId: configIn(service) }));

    expect(_.map(_.filter(requests, "write"), "body")).toEqual([{ network_connectivity_config_id: "ncc" }]);
  });

  test("loses its last declared tag if others have added one", async () => {
    const stack = accountStack(service);
    await stack.up(program({ customTags: { team: "data" } }));
    service.provisioning.workspace("it").edit({ custom_tags: { team: "data", owner: "finance" } });

    await stack.up(program());

    expect(service.provisioning.workspace("it").details.custom_tags).toEqual({ owner: "finance" });
  });

  test("keeps a field that was given in extra", async () => {
    const stack = accountStack(service);
    await stack.up(program({ extra: { novel_field: "on" } }));

    expect(await stack.up(program())).toMatchObject(keeping("novel_field"));
  });
});

test("an Azure workspace keeps a parameter that was given in extra", async () => {
  const stack = stackOn(service);
  await stack.up(workspace({ extra: { parameters: { future: "on" } } }));

  expect(await stack.up(workspace())).toMatchObject(keeping("parameters.future"));
});
