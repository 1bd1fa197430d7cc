import _ from "lodash";
import { KINDS, type SecurableKind } from "../../../src/api/catalog/kinds.js";
import { addCredential, madeUpUrl } from "../made-up-cloud.js";
import { addCatalog, addSchema, grantee, grantOn, listed, privilegesOn, UC } from "../securables.js";
import { type Bench, cannotTell, either, isRefused, listIn, type Probes, refused } from "./probe.js";

const DECLARED = { comment: "A probe", properties: { first: "1" } };
/** What resources compare, and so could not take from a list that lacks it. */
const COMPARED = ["comment", "properties", "storage_root", "storage_location"];

/** A new catalog with one schema. */
async function newCatalog(bench: Bench) {
  const catalog = await addCatalog(bench.workspace, bench.unique(), DECLARED);
  const schema = await addSchema(bench.workspace, catalog, bench.unique(), DECLARED);
  return { catalog, schema, paths: [`${UC}/catalogs/${catalog}`, `${UC}/schemas/${schema}`] };
}

const newGrantee = (bench: Bench) => grantee(bench.workspace, bench.unique());

/** The emulator treats a catalog and a schema alike, so a service that does not fits neither side of the switch. */
function ofBoth([ofCatalog, ofSchema]: readonly boolean[]): boolean {
  if (ofCatalog === ofSchema) return ofCatalog === true;
  return cannotTell(`It is so for a ${ofCatalog ? "catalog and not for a schema" : "schema and not for a catalog"}.`);
}

const removeUnforced = ({ workspace }: Bench, catalog: string) =>
  workspace.http.send({ method: "DELETE", path: `/api/${UC}/catalogs/${catalog}` });

export const catalogProbes: Probes = {
  async catalogIdsAbsent(bench) {
    const { catalog } = await bench.once(newCatalog);
    return !(await bench.workspace.get(`${UC}/catalogs/${catalog}`)).id;
  },
  async catalogListsOmitFields(bench) {
    const { workspace } = bench;
    const { catalog } = await bench.once(newCatalog);
    const isShort = async (kind: SecurableKind, parent?: string) => {
      const poll = async () =>
        (await listed(workspace, kind, parent)).find(({ full_name }) => full_name.split(".")[0] === catalog);
      const entry = await workspace.until(`a new ${kind.noun} in the list`, poll);
      const single = await workspace.get(`${UC}/${kind.path}/${entry.full_name}`);
      return COMPARED.some((field) => field in single && !(field in entry));
    };
    return ofBoth([await isShort(KINDS.catalog), await isShort(KINDS.schema, catalog)]);
  },
  async catalogPagesStartEmpty(bench) {
    const { catalog } = await bench.once(newCatalog);
    const page = await bench.workspace.get(`${UC}/schemas`, { catalog_name: catalog, max_results: 0 });
    if (listIn(page, "schemas").length > 0) return false;
    return Boolean(page.next_page_token) || cannotTell("The list does not show the new schema yet.");
  },
  async catalogPropertiesMerged(bench) {
    const { paths } = await bench.once(newCatalog);
    const keepsFirst = async (path: string) =>
      _.has(await bench.workspace.send("PATCH", path, { properties: { second: "2" } }), "properties.first");
    return ofBoth(await Promise.all(paths.map(keepsFirst)));
  },
  async catalogErrorsReworded(bench) {
    const { catalog } = await bench.once(newCatalog);
    const missing = await refused(bench.workspace.get(`${UC}/catalogs/${bench.newName()}`));
    const notEmpty = await refused(removeUnforced(bench, catalog));
    return either(`${missing.code} and ${notEmpty.code}`, {
      on: "NOT_FOUND and FAILED_PRECONDITION",
      off: "CATALOG_DOES_NOT_EXIST and CATALOG_NOT_EMPTY",
    });
  },
  async defaultSchemaIsNotContent(bench) {
    const catalog = await addCatalog(bench.workspace, bench.unique());
    if (await isRefused(bench.workspace.get(`${UC}/schemas/${catalog}.default`)))
      cannotTell("A new catalog has no default schema.");
    return !(await isRefused(removeUnforced(bench, catalog)));
  },
  async catalogGrantsLag(bench) {
    const { workspace } = bench;
    const [{ catalog }, principal] = [await bench.once(newCatalog), await bench.once(newGrantee)];
    const isShown = async () => principal in (await privilegesOn(workspace, "catalog", catalog));
    await grantOn(workspace, "catalog", catalog, principal, "USE_CATALOG");
    return !(await isShown()) && workspace.until("the grant", isShown);
  },
  async grantsLostOnRename(bench) {
    const { workspace } = bench;
    const [{ catalog, schema }, principal] = [await newCatalog(bench), await bench.once(newGrantee)];
    const heldIn = async (name: string) => [
      principal in (await privilegesOn(workspace, "catalog", name)),
      principal in (await privilegesOn(workspace, "schema", schema.replace(catalog, name))),
    ];
    await grantOn(workspace, "catalog", catalog, principal, "USE_CATALOG");
    await grantOn(workspace, "schema", schema, principal, "USE_SCHEMA");
    await workspace.until("the grants", async () => _.every(await heldIn(catalog)));
    const new_name = bench.newName();
    await workspace.send("PATCH", `${UC}/catalogs/${catalog}`, { new_name });
    await workspace.settle();
    return ofBoth((await heldIn(new_name)).map((isHeld) => !isHeld));
  },
  async credentialEditsNeedForce(bench) {
    const { workspace, offerings } = bench;
    const credential_name = await addCredential(workspace, offerings.cloud, bench.unique());
    const edit = (comment: string) =>
      workspace.send("PATCH", `${UC}/storage-credentials/${credential_name}`, { comment, skip_validation: true });
    // The same edit passes while nothing uses the credential, so a later refusal is for that use.
    await edit("Unused");
    await workspace.post(`${UC}/external-locations`, {
      name: bench.newName(),
      url: madeUpUrl(workspace, offerings.cloud, bench.unique()),
      credential_name,
      enable_file_events: false,
      skip_validation: true,
    });
    return isRefused(edit("In use"));
  },
};
