import * as pulumi from "@pulumi/pulumi";
import { Catalog, Grants, Schema, Volume } from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";

const service = emulated({ clock: "real", metastore: true });

test("renaming a catalog that holds a schema, a volume and grants keeps its id and sends one write", async () => {
  let seen: string[] = [];
  const program = (name: string) => () => {
    const catalog = new Catalog("sales", { name });
    const schema = new Schema("raw", { catalog });
    const volume = new Volume("inbox", { schema });
    new Grants("sales", { catalog, grants: [{ principal: "analysts", privileges: ["USE_CATALOG"] }] });
    new Grants("raw", { schema, grants: [{ principal: "analysts", privileges: ["USE_SCHEMA", "SELECT"] }] });
    new Grants("inbox", { volume, grants: [{ principal: "analysts", privileges: ["READ_VOLUME"] }] });
    // In a preview this runs only if all three are known.
    return { names: pulumi.all([catalog.id, catalog.fullName, volume.fullName]).apply((known) => (seen = known)) };
  };
  service.accountIdentities.addGroup("analysts");
  const stack = await newStack(service);
  await stack.up(program("sales"));
  const { id } = service.catalogs.get("sales");

  const preview = await stack.preview(program("revenue"));

  expect(seen).toEqual([id, "revenue", "revenue.raw.inbox"]);
  expect(new Set(Object.values(preview.changes))).toEqual(new Set(["update"]));
  expect(preview.warnings).toEqual([expect.stringMatching(/^Catalog "sales" is renamed in place/)]);

  const { writes } = await stack.up(program("revenue"));

  expect(writes).toEqual(["PATCH /api/2.1/unity-catalog/catalogs/sales"]);
  expect(service.volumes.get("revenue.raw.inbox").grants).toEqual({ analysts: ["READ_VOLUME"] });
  await stack.expectQuiet(program("revenue"));
});
