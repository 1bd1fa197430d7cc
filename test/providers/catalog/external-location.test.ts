import _ from "lodash";
import { Runtime } from "../../../src/api/runtime.js";
import { Inventory } from "../../../src/providers/inventory.js";
import { DirectStack, emulated } from "../../direct/index.js";
import { API, bodiesOf, roleArn, stackWith, storage } from "./setting.js";

const service = emulated({ metastore: true, durations: { roleDelay: 45_000 } });
const lake = () => service.externalLocations.get("lake");
const addCredential = (name: string) =>
  service.storageCredentials.add({ name, aws_iam_role: { role_arn: roleArn(name) } });
const alone =
  (args: object = {}) =>
  (declare) =>
    declare("ExternalLocation", "lake", { url: "s3://lake", credentialName: "theirs", ...args });

test("a location that no stack manages is read by its name alone", async () => {
  addCredential("theirs");
  const { id } = service.externalLocations.add({ name: "lake", url: "s3://lake", credential_name: "theirs" });
  const inventory = new Inventory(new Runtime({ env: service.env }), "ExternalLocation", {});

  const live = await inventory.handler.read(inventory.step("adopt", { name: "lake" }), id);

  expect(live?.value).toMatchObject({ credentialName: "theirs" });
});

describe("while IAM catches up", () => {
  test("a credential, its role and a location are made in one deploy", async () => {
    service.switches.credentialsValidated = true;
    service.provisioning.failRole(roleArn("lake"));

    const { writes } = await new DirectStack(service).up(async (declare) => {
      await declare("StorageCredential", "theirs", { awsIamRole: { roleArn: roleArn("lake") } });
      service.provisioning.addRole(roleArn("lake"));
      await alone()(declare);
    });

    expect(_.countBy(writes)[`POST ${API}/external-locations`]).toBeGreaterThan(2);
    expect(lake().fields.credential_name).toBe("theirs");
  });

  test("a lasting fault is reported after two minutes in all, however many locations share it", async () => {
    addCredential("theirs");
    service.provisioning.failRole(roleArn("theirs"));
    const start = service.clock.now();
    const program = (declare) =>
      Promise.all(
        _.times(3, (n) => declare("ExternalLocation", `l${n}`, { url: `s3://l${n}`, credentialName: "theirs" })),
      );

    const { errors } = await new DirectStack(service).failing.up(program);

    expect(errors).toEqual([
      expect.stringMatching(/does not have READ permissions[^]*dependsOn.*skipValidation: true\.$/),
    ]);
    expect(service.clock.now() - start).toBeLessThan(150_000);
  });
});

test("a read-only location on an empty path is not retried, and needs skipValidation", async () => {
  addCredential("theirs");
  service.emptyStorage("s3://lake");
  const stack = new DirectStack(service);

  const { errors, writes } = await stack.failing.up(alone({ readOnly: true }));
  await stack.up(alone({ readOnly: true, skipValidation: true }));

  expect({ errors, writes }).toEqual({
    errors: [expect.stringContaining("Set skipValidation: true")],
    writes: [expect.anything()],
  });
  expect(lake().fields.read_only).toBe(true);
});

test.each(["s3://lake", "s3://lake/data/"])("capitals, and a url and a root of %s, are quiet", async (url) => {
  const program = async (declare) => {
    await storage({ credential: { name: "Access" }, location: { name: "Lake", url } })(declare);
    await declare("Catalog", "sales", { storageRoot: url });
  };
  const stack = await stackWith(service, program);

  await stack.expectQuiet(program);
});

describe("its credential", () => {
  test("is renamed in one write, which the location follows", async () => {
    const stack = await stackWith(service, storage());
    const renamed = storage({ credential: { name: "renamed" } });

    expect((await stack.up(renamed)).writes).toEqual([`PATCH ${API}/storage-credentials/access`]);
    await stack.expectQuiet(renamed);
  });

  test("is renamed by someone else, which is a warning and no write", async () => {
    const theirs = addCredential("theirs");
    const stack = await stackWith(service, alone());
    theirs.edit({ new_name: "renamed" });

    const result = await stack.up(alone({ comment: "new" }), { refresh: true });

    expect(bodiesOf(result)).toEqual([{ comment: "new" }]);
    expect(_.uniq(result.warnings)).toEqual([expect.stringContaining("now uses the storage credential renamed")]);
    expect((await stack.up(alone({ comment: "new", credentialName: "renamed" }))).writes).toEqual([]);
  });

  test("is put back if someone else changes it for another", async () => {
    ["theirs", "other"].forEach(addCredential);
    const stack = await stackWith(service, alone());
    lake().edit({ credential_name: "other" });

    expect(bodiesOf(await stack.up(alone(), { refresh: true }))).toEqual([{ credential_name: "theirs" }]);
  });

  test("is changed to one that does not exist, which fails every time", async () => {
    addCredential("theirs");
    const stack = await stackWith(service, alone());

    for (const refresh of [false, true]) {
      const { errors } = await stack.failing.up(alone({ credentialName: "missing" }), { refresh });
      expect(errors).toEqual([expect.stringContaining("pass the resource as credential")]);
    }
  });

  test("is replaced under the same name, and the location is given the new one in that deploy", async () => {
    const program = storage({ credential: { allowReplace: true, forceDestroy: true } });
    const stack = await stackWith(service, program);

    await stack.up(program, { replace: "access" });

    expect(lake().fields.credential_id).toBe(service.storageCredentials.get("access").id);
    await stack.expectQuiet(program);
  });

  test("is removed in the deploy that moves the location to another", async () => {
    addCredential("theirs");
    const stack = await stackWith(service, storage());

    const { writes } = await stack.up(alone());

    expect(writes).toEqual([`PATCH ${API}/external-locations/lake`, `DELETE ${API}/storage-credentials/access`]);
  });
});

describe("a location that holds a catalog's storage", () => {
  const used = async () => {
    const stack = await stackWith(service, storage({ location: { url: "s3://lake/data" } }));
    service.catalogs.add({ name: "sales", storage_root: "s3://lake/data/sales" });
    return stack;
  };

  test("gets another url only with forceUpdate, and preview says that no data moves", async () => {
    const stack = await used();

    const { warnings } = await stack.preview(storage());
    const { errors } = await stack.failing.up(storage());
    const forced = await stack.up(storage({ location: { forceUpdate: true } }));

    expect(warnings).toEqual([expect.stringContaining("No data is moved")]);
    expect(errors).toEqual([expect.stringMatching(/used by catalog sales.*forceUpdate: true/)]);
    expect(bodiesOf(forced)).toEqual([{ url: "s3://lake", force: true }]);
  });

  test("is deleted only with forceDestroy, and the catalog stays", async () => {
    const stack = await used();

    const { errors } = await stack.failing.destroy();
    await stack.up(storage({ location: { url: "s3://lake/data", forceDestroy: true } }));
    await stack.destroy();

    expect(errors).toEqual([expect.stringMatching(/used by catalog sales.*until they are purged.*forceDestroy: true/)]);
    expect(service.externalLocations.list()).toEqual([]);
    expect(_.map(service.catalogs.list(), "name")).toContain("sales");
  });
});

test("a queue is swapped whole, without the service's id, and goes with the switch that turns events on", async () => {
  const withEvents = (location: object) => storage({ location });
  const stack = await stackWith(
    service,
    withEvents({ fileEventQueue: { providedSqs: { queueUrl: "https://sqs/1" } } }),
  );
  const managed = withEvents({ enableFileEvents: true, fileEventQueue: { managedSqs: {} } });

  expect(bodiesOf(await stack.up(managed))).toEqual([{ file_event_queue: { managed_sqs: {} } }]);
  await stack.expectQuiet(managed);
  lake().edit({ enable_file_events: false });
  expect(bodiesOf(await stack.up(managed, { refresh: true }))).toEqual([
    { enable_file_events: true, file_event_queue: { managed_sqs: {} } },
  ]);
});

test("an isolated credential and location are made, refreshed and destroyed", async () => {
  const isolated = { isolationMode: "ISOLATION_MODE_ISOLATED", owner: "account users" };
  const program = storage({ credential: isolated, location: isolated });
  const stack = await stackWith(service, program);

  expect(Object.keys(lake().bindings)).toEqual([service.workspaceId]);
  await stack.expectQuiet(program);
  await stack.destroy();
  expect(service.storageCredentials.list()).toEqual([]);
});

test.each([
  [{ url: "lake/data" }, /url must be a URL of cloud storage, such as s3:/],
  [{ url: "https://acme.dfs.core.windows.net/lake" }, /url must be a URL of cloud storage/],
  [{ url: "abfss://acme.dfs.core.windows.net/lake" }, /url must name the container and the account/],
  [{ url: "s3://lake/raw data" }, /url cannot hold a space. Write it as %20/],
  [{ name: "a.b" }, /name cannot hold a dot/],
  [{ credentialName: undefined }, /credentialName is required/],
  [{ fileEventQueue: { managedSqs: {}, managedPubsub: {} } }, /fileEventQueue has managedSqs and managedPubsub/],
  [{ fileEventQueue: { managedSqs: {} }, enableFileEvents: false }, /fileEventQueue is not for a location whose/],
])("%j is refused at preview", async (args, message) => {
  const { errors } = await new DirectStack(service).failing.preview(alone(args));

  expect(errors).toEqual([expect.stringMatching(message)]);
});

test("a slash that is added to its url does not replace a catalog whose root is built from that", async () => {
  const program = (url: string) => async (declare) => {
    await storage({ location: { url } })(declare);
    await declare("Catalog", "sales", { storageRoot: `${url}/sales`, allowReplace: true, forceDestroy: true });
  };
  const stack = await stackWith(service, program("s3://lake"));

  const { errors, writes } = await stack.failing.up(program("s3://lake/"));

  expect({ errors, writes }).toEqual({ errors: [expect.stringMatching(/storageRoot has two slashes/)], writes: [] });
});
