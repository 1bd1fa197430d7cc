import { emulated, MINUTE, refused } from "../../client.js";

const ON_BEHALF = "token-management/on-behalf-of/tokens";
const statusWith = async (send, token) =>
  (await send("/api/2.0/token/list", { headers: { authorization: `Bearer ${token}` } })).status;

test.each([false, true])("a token signs in until it expires (expiredTokensListed: %s)", async (expiredTokensListed) => {
  const { emulator, send, get, post } = await emulated({ switches: { expiredTokensListed } });
  const { token_value, token_info } = (await post("token/create", { lifetime_seconds: 60 })).body;
  expect(await statusWith(send, token_value)).toBe(200);
  emulator.clock.advance(MINUTE);
  expect(await statusWith(send, token_value)).toBeGreaterThan(400);
  expect((await get("token/list")).body).toEqual(expiredTokensListed ? { token_infos: [token_info] } : {});
});

test("a service principal's token needs token use, is not the caller's, and stops with its owner", async () => {
  const { emulator, send, get, post } = await emulated();
  const robot = emulator.addServicePrincipal("robot");
  const make = () => post(ON_BEHALF, { application_id: robot.name });
  expect(await make()).toEqual(refused("PERMISSION_DENIED", "permission to use tokens", 403));

  emulator.grantsOn("authorization", "tokens").grant(robot.name, "CAN_USE");
  const { token_value } = (await make()).body;
  expect([(await get("token/list")).body, await statusWith(send, token_value)]).toEqual([{}, 200]);
  robot.edit({ active: false });
  expect(await statusWith(send, token_value)).toBe(403);
});

test("Azure makes no token on behalf of another", async () => {
  const { emulator, post } = await emulated({ cloud: "azure" });
  const application_id = emulator.addServicePrincipal("robot").name;
  expect(await post(ON_BEHALF, { application_id })).toEqual(refused("FEATURE_DISABLED"));
});
