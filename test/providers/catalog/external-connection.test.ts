import _ from "lodash";
import { DirectStack, emulated } from "../../direct/index.js";
import { API, bodiesOf, stackWith } from "./setting.js";

const service = emulated({ metastore: true });
const login = { host: "db.example.com", user: "hunter2-user", password: "hunter2-password" };
const only =
  (args: object = {}, options = {}) =>
  (declare) =>
    declare("ExternalConnection", "shop", { connectionType: "POSTGRESQL", options: login, ...args }, options);
const stored = () => service.connections.list()[0]?.storedFields.options;

test("secret options are encrypted though they are not marked, and the others stay readable", async () => {
  const stack = await stackWith(service, only());

  await stack.expectQuiet(only());

  expect(stack.stateText()).not.toContain("hunter2");
  expect(stack.stateText()).toContain('"url":"jdbc:postgresql://db.example.com/"');
});

test("a changed password is kept out of an error that echoes it, and is written by the next deploy", async () => {
  const stack = await stackWith(service, only());
  const options = { ...login, password: "hunter2-new" };
  const message = "hunter2-new is wrong for hunter2-user";
  service.inject({ method: "PATCH", path: `${API}/connections/shop`, fault: { status: 400, message } });

  const { errors } = await stack.failing.up(only({ options }));
  expect(errors).toEqual([expect.stringContaining("[secret] is wrong for [secret]")]);
  expect(stack.stateText()).not.toContain("hunter2");

  await stack.up(only({ options }), { refresh: true });
  expect(stored()).toEqual(options);
});

test.each([
  ["a token's expiry", { host: "api.example.com", client_secret: "hunter2" }],
  ["the address of a built-in Hive metastore", { builtin: "true" }],
])("an update keeps secrets and others' options, and does not send back %s", async (_what, options) => {
  const stack = await stackWith(service, only({ options }));
  service.connections.get("shop").edit({ options: { theirs: "1" } });

  await stack.up(only({ options: { ...options, ours: "1" } }));

  expect(stored()).toEqual({ ...options, theirs: "1", ours: "1" });
});

test.each(["password", "refresh_token"])("the option %s is removed once it is no longer declared", async (name) => {
  const stack = await stackWith(service, only({ options: { host: "db", [name]: "hunter2" } }));

  const { warnings } = await stack.up(only({ options: { host: "db" } }));

  expect({ warnings, options: stored() }).toEqual({ warnings: [], options: { host: "db" } });
});

test("an option that is named like a secret is quiet, whatever reads show of it", async () => {
  const program = only({ options: { ...login, api_key: "hunter2" } });
  const stack = await stackWith(service, program);
  service.connections.get("shop").edit({ options: { api_key: null } });

  await stack.expectQuiet(program);
});

test("an update that would erase someone else's secret is refused, unless forceUpdate is set", async () => {
  service.connections.add({ name: "shop", connection_type: "POSTGRESQL", options: login });
  const adopted = (args: object) => only({ ifExists: "adopt", owner: "deployer@example.com", ...args });
  const stack = await stackWith(service, adopted({ options: { host: login.host } }));

  const { errors, writes } = await stack.failing.up(adopted({ options: { host: "replica" } }));
  expect({ errors, writes }).toEqual({
    errors: [expect.stringMatching(/would erase.*Declare it in options/)],
    writes: [],
  });

  await stack.up(adopted({ options: { host: "replica" }, forceUpdate: true }));
  expect(stored()).toEqual({ host: "replica" });
});

test("a change of owner alone sends no option", async () => {
  const stack = await stackWith(service, only());

  expect(bodiesOf(await stack.up(only({ owner: "account users" })))).toEqual([{ owner: "account users" }]);
});

test("a changed comment takes a replacement, and is refused at preview", async () => {
  const stack = await stackWith(service, only());

  const { errors } = await stack.failing.preview(only({ comment: "new" }));

  expect(errors).toEqual([expect.stringMatching(/comment changed \(the API takes it only at create\).*allowReplace/)]);
});

test("a rename is one write that keeps the secrets, and a foreign catalog follows it", async () => {
  const federated = (args: object) => async (declare) => {
    const { name } = await only(args)(declare);
    await declare("Catalog", "orders", { connectionName: name, options: { database: "shop" } });
  };
  const stack = await stackWith(service, federated({}));

  const result = await stack.up(federated({ name: "store" }));

  expect(bodiesOf(result)).toEqual([{ new_name: "store", options: login }]);
  await stack.expectQuiet(federated({ name: "store" }));
  await stack.destroy();
  expect(service.connections.list()).toEqual([]);
});

test("one that others' catalog uses is deleted only with forceDestroy", async () => {
  const stack = await stackWith(service, only());
  service.catalogs.add({ name: "orders", connection_name: "shop", options: { database: "shop" } });

  const { errors, writes } = await stack.failing.destroy();
  await stack.up(only({ forceDestroy: true }));
  await stack.destroy();

  expect({ errors, writes }).toEqual({
    errors: [expect.stringMatching(/used by catalog orders.*forceDestroy: true/)],
    writes: [],
  });
  expect(service.connections.list()).toEqual([]);
  expect(_.map(service.catalogs.list(), "name")).toContain("orders");
});

test.each([
  [{ connectionType: "POSTGRESQLL" }, /connectionType looks misspelt. Did you mean "POSTGRESQL"/],
  [{ options: { port: 5432 } }, /options.port must be text/],
  [{ parent: "schemas/main.default" }, /parent .*inside a schema is not supported/],
])("%j is refused at preview", async (args, message) => {
  const { errors } = await new DirectStack(service).failing.preview(only(args));

  expect(errors).toEqual([expect.stringMatching(message)]);
});
