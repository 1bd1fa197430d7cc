import { DirectStack, emulated, secret, UNKNOWN } from "../../direct/index.js";
import { deployed, nothing, one, together } from "../access/setting.js";

const service = emulated();
const [DAYS, TOKENS, AUDIT] = ["maxTokenLifetimeDays", "enableTokensConfig", "enableVerboseAuditLogs"];
const conf = (customConfig, name = "conf", options = {}) => one("WorkspaceConf", name, { customConfig }, options);
const byOAuth = () => ({ env: { ...service.accountEnv, DATABRICKS_TOKEN: undefined } });
const saying = (...texts) => texts.map((text) => expect.stringContaining(text));
const STAYS = `keeps customConfig.${DAYS}, though no longer declared: it was not set before`;

describe("a key that is no longer declared", () => {
  test("stays if it was never set, which preview says, and tokens are not switched off", async () => {
    const stack = await deployed(service, conf({ [TOKENS]: true, [DAYS]: 90 }));
    const without = conf({ [TOKENS]: true });
    expect(await stack.preview(without)).toMatchObject({ warnings: saying(STAYS), requests: [] });
    expect(await stack.up(without)).toMatchObject({ warnings: saying(STAYS), writes: [] });
    await stack.expectQuiet(without);
    expect(await stack.destroy()).toMatchObject({ warnings: saying(`keeps customConfig.${TOKENS},`), writes: [] });
    expect(service.conf.all()).toEqual({ [TOKENS]: "true", [DAYS]: "90" });
  });

  test("goes back to the value first seen, whatever was declared or done by hand since", async () => {
    service.conf.set({ [DAYS]: "365" });
    const stack = await deployed(service, conf({ [DAYS]: 90 }));
    service.conf.set({ [DAYS]: "7" });
    await stack.up(conf({ [DAYS]: 30 }), { refresh: true });
    expect(await stack.up(conf({}))).toMatchObject({ warnings: [] });
    expect(service.conf.get(DAYS)).toBe("365");

    // It is no longer ours, so the next declaration starts from what is there then.
    service.conf.set({ [DAYS]: "100" });
    await stack.up(conf({ [DAYS]: 30 }));
    await stack.destroy();
    expect(service.conf.get(DAYS)).toBe("100");
  });

  describe.each(["create", "update"])("after a %s that failed once it had landed", (kind) => {
    test.each([
      ["a destroy", (stack) => stack.destroy()],
      ["its removal", (stack) => stack.up(conf({}), { refresh: true })],
      ["a deploy that succeeds", (stack) => stack.up(conf({ [DAYS]: 90 })).then(() => stack.destroy())],
    ])("goes back in or after %s", async (_name, next) => {
      service.conf.set({ [DAYS]: "365" });
      const stack = await deployed(service, kind === "create" ? nothing : conf({}));
      service.inject({ method: "PATCH", path: /conf/, fault: { status: 400, carriedOut: true } });
      await stack.failing.up(conf({ [DAYS]: 90 }));
      expect(service.conf.get(DAYS)).toBe("90");
      await next(stack);
      expect(service.conf.get(DAYS)).toBe("365");
    });
  });

  test("goes back in the next deploy if that fails", async () => {
    service.conf.set({ [DAYS]: "365" });
    const stack = await deployed(service, conf({ [DAYS]: 90 }));
    service.inject({ method: "PATCH", path: /conf/, fault: { status: 400 } });
    await stack.failing.up(conf({}));
    await stack.up(conf({}), { refresh: true });
    expect(service.conf.get(DAYS)).toBe("365");
    await stack.expectQuiet(conf({}));
  });

  test("is named if the service takes the earlier value and keeps the other", async () => {
    service.conf.set({ [DAYS]: "365" });
    const stack = await deployed(service, conf({ [DAYS]: 90 }));
    service.inject({ method: "PATCH", path: /conf/, fault: { after: () => service.conf.set({ [DAYS]: "90" }) } });
    expect(await stack.destroy()).toMatchObject({
      warnings: saying("accepted the earlier value, but does not show it"),
    });
  });

  test.each([
    ["a rename", conf({ [DAYS]: 90 }, "other")],
    ["a move", together(conf({}), conf({ [DAYS]: 90 }, "other"))],
    ["a move to a resource that comes first", together(conf({ [DAYS]: 90 }, "other"), conf({}))],
  ])("is left alone in %s, with a warning that gives its earlier value", async (_name, program) => {
    service.conf.set({ [DAYS]: "365" });
    const stack = await deployed(service, conf({ [DAYS]: 90 }));
    expect(await stack.up(program)).toMatchObject({ writes: [], warnings: saying('that it was "365" before') });
    await stack.expectQuiet(program);
  });

  test("goes back in the workspace that the resource leaves", async () => {
    const other = service.addWorkspace();
    const inside = ({ workspaceId }) =>
      one("WorkspaceConf", "conf", { workspace: { host: service.url, workspaceId }, customConfig: { [DAYS]: 90 } });
    service.conf.set({ [DAYS]: "365" });
    const stack = await deployed(service, inside(service), byOAuth());
    await stack.up(inside(other));
    expect([service.conf.get(DAYS), other.conf.get(DAYS)]).toEqual(["365", "90"]);
  });
});

test("a resource that changes a key that another declares says so", async () => {
  const stack = await deployed(service, conf({ [AUDIT]: true }));
  expect(await stack.up(together(conf({ [AUDIT]: true }), conf({ [AUDIT]: false }, "other")))).toMatchObject({
    warnings: saying(`"other" changes customConfig.${AUDIT}, which another resource declares too`),
  });
});

test("a rename with an alias keeps the earlier value", async () => {
  service.conf.set({ [DAYS]: "365" });
  const stack = await deployed(service, conf({ [DAYS]: 90 }));
  await stack.up(conf({ [DAYS]: 90 }, "other", { aliases: ["conf"] }));
  await stack.destroy();
  expect(service.conf.get(DAYS)).toBe("365");
});

test("a number or a boolean is the same as its text", async () => {
  const stack = await deployed(service, conf({ [DAYS]: 90, [AUDIT]: true }));
  await stack.expectQuiet(conf({ [DAYS]: "90", [AUDIT]: "true" }));
});

test("a key under ignoreChanges is written at first, and then left to others", async () => {
  const program = conf({ [DAYS]: 90 }, "conf", { ignoreChanges: ["customConfig"] });
  const stack = await deployed(service, program);
  expect(service.conf.get(DAYS)).toBe("90");
  service.conf.set({ [DAYS]: "7" });
  await stack.expectQuiet(program);
});

test("the record of earlier values is encrypted", async () => {
  service.conf.set({ [DAYS]: "365" });
  const stack = await deployed(service, conf(secret({ [DAYS]: 90 })));
  expect(stack.stateText()).not.toMatch(/"365"|maxToken/);
  await stack.destroy();
  expect(service.conf.get(DAYS)).toBe("365");
});

describe("tokens", () => {
  const REFUSED = saying("signed in with a personal access token");

  test.each([false, "false", "False"])(
    "are not switched off with %j by a deploy that is signed in with one",
    async (off) => {
      const stack = new DirectStack(service);
      expect(await stack.failing.up(conf({ [AUDIT]: true, [TOKENS]: off }))).toMatchObject({
        errors: REFUSED,
        writes: [],
      });
      expect(stack.state).toEqual([]);
      await stack.up(conf({}));
      expect(await stack.failing.up(conf({ [TOKENS]: off }))).toMatchObject({ errors: REFUSED, writes: [] });
      expect(await stack.up(conf({}))).toMatchObject({ writes: [], warnings: [] });
    },
  );

  test("nor by a resource with OAuth, while the others would sign in with a token", async () => {
    const env = { DATABRICKS_CLIENT_ID: service.clientId, DATABRICKS_CLIENT_SECRET: service.clientSecret };
    const stack = new DirectStack(service, { env: { ...env, DATABRICKS_AUTH_TYPE: "pat" } });
    const workspace = { host: service.url, auth: { type: "oauth-m2m" } };
    const program = one("WorkspaceConf", "conf", { workspace, customConfig: { [TOKENS]: false } });
    expect(await stack.failing.up(program)).toMatchObject({ errors: REFUSED, writes: [] });
  });

  test("are switched off with OAuth, which preview announces", async () => {
    const stack = new DirectStack(service, byOAuth());
    const program = conf({ [TOKENS]: false });
    expect(await stack.preview(program)).toMatchObject({
      warnings: saying("switches off every personal access token"),
    });
    await stack.up(program);
    expect(service.conf.get(TOKENS)).toBe("false");
    await stack.expectQuiet(program);
  });

  test("are named in preview if the removal of the key switches them off again", async () => {
    service.conf.set({ [TOKENS]: "false" });
    const stack = await deployed(service, conf({ [TOKENS]: true }), byOAuth());
    expect(await stack.preview(conf({}))).toMatchObject({ warnings: saying("every personal access token") });
  });

  test("stay on if putting back the earlier value would shut the deploy out", async () => {
    service.conf.set({ [TOKENS]: "false", [DAYS]: "365" });
    const stack = new DirectStack(service);
    await stack.up(conf({ [TOKENS]: true, [DAYS]: 90 }), byOAuth());
    expect(await stack.destroy()).toMatchObject({ warnings: REFUSED });
    expect(service.conf.all()).toEqual({ [TOKENS]: "true", [DAYS]: "365" });
  });
});

describe("a key that the service does not know", () => {
  test("fails the deploy with the service's list, before any write", async () => {
    const stack = new DirectStack(service);
    const bad = conf({ [AUDIT]: true, enableMagic: true, "a&keys=b": 1 });
    const failure = { errors: [expect.stringMatching(/invalid keys: .*enableMagic.*a&keys=b/)], writes: [] };
    expect(await stack.failing.up(bad)).toMatchObject(failure);
    await stack.up(conf({}));
    expect(await stack.failing.up(bad)).toMatchObject(failure);
    await stack.expectQuiet(conf({}));
  });

  test("blocks no refresh, update or destroy once it is withdrawn", async () => {
    service.conf.set({ [DAYS]: "365", [AUDIT]: "false" });
    const stack = await deployed(service, conf({ [AUDIT]: true, [DAYS]: 90 }));
    service.conf.withdraw(AUDIT);
    expect(await stack.refresh()).toMatchObject({ warnings: saying(`${AUDIT}, which the workspace no longer knows`) });
    await stack.up(conf({ [AUDIT]: true, [DAYS]: 30 }));
    expect(service.conf.all()).toEqual({ [DAYS]: "30" });
    await stack.failing.up(conf({ [AUDIT]: false, [DAYS]: 30 }));
    expect(await stack.destroy()).toMatchObject({ warnings: [] });
    expect(service.conf.all()).toEqual({ [DAYS]: "365" });
  });
});

test.each([
  [{ enableIpAccessLists: true }, "Set enabled on an IpAccess resource"],
  [{ enableIPAccessLists: UNKNOWN }, "Set enabled on an IpAccess resource"],
  [{ "a,b": true }, "with no comma or space"],
  [{ [DAYS]: [90] }, "must be text, a number or a boolean"],
])("preview refuses %j", async (customConfig, fix) => {
  expect(await new DirectStack(service).failing.preview(conf(customConfig))).toMatchObject({ errors: saying(fix) });
});
