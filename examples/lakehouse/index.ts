import * as pulumi from "@pulumi/pulumi";
import { Catalog, ExternalLocation, Grants, Group, Schema, StorageCredential, Volume } from "pulumi-plumbline";

const config = new pulumi.Config();
const domain = config.get("domain") ?? "sales";

// Unity Catalog knows the account's groups, and none that is local to a workspace.
const account = { accountId: config.require("accountId") };
const engineers = new Group("data-engineers", { account });
const analysts = new Group("data-analysts", { account });

const credential = new StorageCredential("lake", { awsIamRole: { roleArn: config.require("roleArn") } });
const lake = new ExternalLocation("lake", { credential, url: `s3://${config.require("bucketName")}/lakehouse` });

function environment(name: string, engineersMay: string[]) {
  const catalog = new Catalog(name, {
    name: `${domain}_${name}`,
    // A root cannot change, so it is not made from the catalog's name, which can.
    storageRoot: pulumi.interpolate`${lake.url}/${name}`,
  });
  const layer = (schema: string, comment: string) =>
    new Schema(`${name}-${schema}`, { catalog, name: schema, comment });
  const bronze = layer("bronze", "Data as it arrived");
  layer("silver", "Cleaned and joined");
  const gold = layer("gold", "Ready for reports");
  const inbox = new Volume(`${name}-inbox`, { schema: bronze, name: "inbox" });

  new Grants(name, {
    catalog,
    grants: [
      { principal: engineers, privileges: ["USE_CATALOG", "USE_SCHEMA", ...engineersMay] },
      { principal: analysts, privileges: ["USE_CATALOG"] },
    ],
  });
  new Grants(`${name}-gold`, { schema: gold, grants: [{ principal: analysts, privileges: ["USE_SCHEMA", "SELECT"] }] });
  return { catalog: catalog.fullName, inbox: inbox.volumePath };
}

export const dev = environment("dev", ["SELECT", "MODIFY", "CREATE_TABLE", "READ_VOLUME", "WRITE_VOLUME"]);
export const prod = environment("prod", ["SELECT", "READ_VOLUME"]);
export const { externalId, unityCatalogIamArn } = credential;
