import _ from "lodash";
import { Runtime } from "../../../src/api/runtime.js";
import { handlerOf } from "../../../src/providers/registry.js";
import { skippingClock } from "../../direct/clock.js";
import { emulated } from "../../direct/index.js";
import { accountStack, KEY } from "../account/parts.js";

const service = emulated();

function connect(type: string, env: object = service.env) {
  const handler = handlerOf(type);
  const runtime = new Runtime({ env, config: () => undefined, clock: skippingClock(service) });
  return { handler, api: handler.scope.connect(handler.scope.defaults({}, runtime), runtime) };
}

async function listOf(type: string, env?: object) {
  const { handler, api } = connect(type, env);
  return { isFull: handler.listing.isFull, objects: await handler.listing.list(api, {}) };
}

describe("an update with nothing to send", () => {
  const update = (edits: object[], target: object) => {
    const { handler, api } = connect("Query");
    return handler.update({ api, id: "any", edits, target });
  };

  test("is not sent if there is no edit", async () => {
    await update([], { description: "old" });

    expect(service.writes()).toEqual([]);
  });

  test.each([
    ["alone", []],
    ["beside another edit", [{ path: ["description"], value: "new" }]],
  ])("is refused if a removal has no value that clears it, %s", async (_name, others) => {
    const updating = update([{ path: ["warehouseId"], value: undefined }, ...others], { description: "new" });

    await expect(updating).rejects.toThrow("cannot lose warehouseId");
    expect(service.writes()).toEqual([]);
  });
});

describe("a listing", () => {
  test("follows the pages, and gives no objects where a list is partial", async () => {
    const made = _.times(101, (index) => service.queries.add({ display_name: `q${index}`, query_text: "SELECT 1" }));

    expect(await listOf("Query")).toEqual({ isFull: false, objects: made.map(({ id, name }) => ({ id, name })) });
  });

  test("gives the objects where a list is full, and the id for one that has no name", async () => {
    const stack = accountStack(service);
    await stack.up(async (declare) => {
      await declare("AwsStorage", "root", { bucketName: "acme-root" });
      await declare("CustomerManagedKey", "key", { awsKeyInfo: { keyArn: KEY }, useCases: ["STORAGE"] });
    });
    const [storage, key] = [stack.resource("root").id, stack.resource("key").id];

    expect(await listOf("AwsStorage", { ...service.env, ...service.accountEnv })).toMatchObject({
      isFull: true,
      objects: [{ id: storage, name: "root", raw: { root_bucket_info: { bucket_name: "acme-root" } } }],
    });
    expect(await listOf("CustomerManagedKey", { ...service.env, ...service.accountEnv })).toMatchObject({
      objects: [{ id: key, name: key }],
    });
  });
});
