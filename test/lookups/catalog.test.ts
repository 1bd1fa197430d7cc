import * as pulumi from "@pulumi/pulumi";
import {
  getCatalog,
  getCatalogOutput,
  getExternalLocation,
  getExternalLocationOutput,
  getMetastore,
  getMetastoreOutput,
  getSchema,
  getSchemaOutput,
} from "../../src/index.js";
import { emulated } from "../direct/index.js";
import { withEnvironment } from "../engine/environment.js";

const ROLE = { aws_iam_role: { role_arn: "arn:aws:iam::123456789012:role/lake" } };

const service = emulated({ metastore: true });
const as = (token: string) => ({ workspace: { host: service.url, auth: { token } } });
const here = () => as(service.token);
const asColleague = () => as(service.addPersonalToken("colleague").value);
const metastoreId = () => service.catalogs.get("main").fields.metastore_id;

describe("getCatalog", () => {
  test("finds a catalog in any case by one read, with what a list leaves out", async () => {
    service.switches.catalogListsOmitFields = true;
    service.catalogs.add({ name: "sales", comment: "Orders", properties: { cost_centre: "4711" } });

    expect(await getCatalog({ ...here(), name: "Sales" })).toMatchObject({
      id: "sales",
      name: "sales",
      fullName: "sales",
      comment: "Orders",
      properties: { cost_centre: "4711" },
      catalogType: "MANAGED_CATALOG",
      isolationMode: "OPEN",
      metastoreId: metastoreId(),
    });
    expect(service.requests).toHaveLength(1);
  });

  test("tells a missing catalog from a forbidden one, and from a missing metastore", async () => {
    await expect(getCatalog({ ...here(), name: "sales" })).rejects.toThrow("There is no catalog of that name");
    service.catalogs.add({ name: "sales", owner: "deployer@example.com" });
    await expect(getCatalog({ ...asColleague(), name: "sales" })).rejects.toThrow("USE CATALOG");
    service.setMetastore(null);
    await expect(getCatalog({ ...asColleague(), name: "sales" })).rejects.toThrow("has no metastore. Attach one");
  });

  test("keeps a name as text in the path", async () => {
    await expect(getCatalog({ ...here(), name: "main?x#y" })).rejects.toThrow("There is no catalog of that name");
  });
});

describe("getSchema", () => {
  test("finds a schema by its full name, or by its own beside its catalog's", async () => {
    const { id } = service.schemas.add({ catalog_name: "main", name: "raw" });

    const found = await getSchema({ ...here(), name: "Main.RAW" });

    expect(found).toMatchObject({ id: "main.raw", name: "raw", catalogName: "main", schemaId: id, comment: "" });
    expect(await getSchema({ ...here(), catalogName: "MAIN", name: "raw" })).toEqual(found);
  });

  test.each(["main.raw", "sales.default"])("says that there is no %s", async (name) => {
    await expect(getSchema({ ...here(), name })).rejects.toThrow("There is no schema of that name");
  });

  test.each([{ name: "raw" }, { name: "a.b.c" }, { name: "main." }, { name: "main.raw", catalogName: "main" }])(
    "refuses %j before any call",
    async (args) => {
      await expect(getSchema({ ...here(), ...args })).rejects.toThrow("name must be a full name, such as sales.raw");
      expect(service.requests).toEqual([]);
    },
  );
});

function addLocation(): void {
  service.storageCredentials.add({ name: "key", ...ROLE });
  service.externalLocations.add({ name: "lake", url: "s3://lake/data", credential_name: "key" });
}

test("getExternalLocation finds a location in any case, or says that there is none", async () => {
  addLocation();

  expect(await getExternalLocation({ ...here(), name: "LAKE" })).toMatchObject({
    id: "lake",
    url: "s3://lake/data",
    credentialName: "key",
    credentialId: service.storageCredentials.get("key").id,
    readOnly: false,
  });
  await expect(getExternalLocation({ ...here(), name: "pond" })).rejects.toThrow("There is no external location");
});

describe("getMetastore", () => {
  const inAccount = (args: object) => {
    const account = { accountId: service.accountId, host: service.url };
    return withEnvironment(service.accountEnv, () => getMetastore({ account, ...args }));
  };

  test("with no id, name or region gives the workspace's, to one who is not an admin of it", async () => {
    expect(await getMetastore(asColleague())).toMatchObject({ id: metastoreId(), cloud: "aws" });
    expect(service.requests.map(({ path }) => path)).toEqual(["/api/2.1/unity-catalog/metastore_summary"]);
  });

  test("says so if the workspace has none", async () => {
    service.setMetastore(null);
    await expect(getMetastore(here())).rejects.toThrow("has no metastore. Attach one");
  });

  test("finds one in the account by id, name or region", async () => {
    const { id } = service.metastores.add({ name: "tokyo", region: "ap-northeast-1" });

    for (const args of [{ id }, { metastoreId: id }, { name: "Tokyo" }, { region: "AP-northeast-1" }]) {
      expect(await inAccount(args)).toMatchObject({ id, metastoreId: id, name: "tokyo", region: "ap-northeast-1" });
    }
    await expect(inAccount({ region: "sa-east-1" })).rejects.toThrow("There is no metastore of that region");
    await expect(inAccount({ id: "1" })).rejects.toThrow("There is no metastore of that id");
  });

  test("refuses two criteria, and a connection that it would not use, before any call", async () => {
    await expect(inAccount({ name: "a", region: "b" })).rejects.toThrow("name and region, which exclude each other");
    await expect(inAccount({})).rejects.toThrow("account needs metastoreId, name or region");
    await expect(getMetastore({ ...here(), name: "a" })).rejects.toThrow("Give account instead");
    expect(service.requests).toEqual([]);
  });
});

test("each has a form that takes outputs", async () => {
  addLocation();
  const named = (name: string) => ({ ...here(), name: pulumi.output(name) });

  const ids = [
    getCatalogOutput(named("main")).id,
    getSchemaOutput(named("main.default")).id,
    getExternalLocationOutput(named("lake")).id,
    getMetastoreOutput(here()).id,
  ];

  expect(await pulumi.all(ids).promise()).toEqual(["main", "main.default", "lake", metastoreId()]);
});
