import _ from "lodash";
import { z } from "zod";
import { integer, readFields } from "../kernel/fields";
import { pageOf } from "../kernel/paging";
import { refusal } from "../kernel/reply";
import { unlessEmpty, type Wire } from "../kernel/wire";
import { pageIn } from "./listing";
import { find } from "./lookup";
import { requireManage, requirePrivilege } from "./rights";
import type { AddRoute } from "./routes";
import type { Securable } from "./securable";
import { BASE, type CatalogCall } from "./store";
import { identityFailure } from "./validation";

const DirectoryQuery = z.object({ page_size: integer(0).optional(), page_token: z.string().optional() });
const Alias = z.object({ version_num: integer(1) });
const Target = z.object({ url: z.string().optional(), external_location_name: z.string().optional() });

/** Lists one level of a volume. A directory exists for as long as there is a file below it, unless it is made to stand. */
function listDirectory({ actor, metastore, params, query }: CatalogCall): Wire {
  const parts = _.compact(params.path?.split("/"));
  const volume = find(actor, metastore, ["volume"], parts.slice(0, 3).join("."));
  requirePrivilege(actor, volume, "READ_VOLUME");
  const prefix = parts
    .slice(3)
    .map((part) => `${part}/`)
    .join("");
  const below = [...volume.data, ...volume.directories]
    .filter((path) => path.startsWith(prefix))
    .map((path) => path.slice(prefix.length));
  if (prefix && below.length === 0) throw refusal(404, "NOT_FOUND", "The directory being accessed is not found.");
  const entries = _.uniq(_.compact(below).map((path) => path.replace(/\/.*/, "/"))).sort();
  const { page_size, page_token } = readFields(DirectoryQuery, query);
  const { items, next } = pageOf(entries, Math.min(page_size || 1_000, 1_000), page_token);
  const contents = items.map((entry) => ({
    path: `/Volumes/${parts.join("/")}/${entry}`,
    name: _.trimEnd(entry, "/"),
    is_directory: entry.endsWith("/"),
  }));
  return { contents: unlessEmpty(contents), next_page_token: next };
}

const modelIn = ({ actor, metastore, params }: CatalogCall): Securable =>
  find(actor, metastore, ["model"], params.name ?? "");

function listVersions(call: CatalogCall): Wire {
  const model = modelIn(call);
  const { items, next } = pageIn(call.actor, [...model.data], call.query);
  const versions = items.map((version) => ({
    catalog_name: model.parent?.parent?.name,
    schema_name: model.parent?.name,
    model_name: model.name,
    version: Number(version),
    status: "READY",
    metastore_id: model.metastore.id,
  }));
  return { model_versions: unlessEmpty(versions), next_page_token: next };
}

/** Without a version, it removes the alias. */
function setAlias(call: CatalogCall, version_num?: number): Wire {
  const model = modelIn(call);
  const alias_name = call.params.alias?.toLowerCase() ?? "";
  requireManage(call.actor, model);
  if (version_num !== undefined && !model.data.has(String(version_num))) {
    throw refusal(404, "RESOURCE_DOES_NOT_EXIST", `Version ${version_num} of '${model.fullName}' does not exist.`);
  }
  const aliases = { ...(model.fields.aliases as Wire | undefined), [alias_name]: version_num };
  model.fields.aliases = _.omitBy(aliases, (version) => version === undefined);
  return version_num === undefined ? {} : { alias_name, version_num };
}

/** A failure is reported inside an answer with status 200. */
function validate({ actor, metastore, body }: CatalogCall, nameField: string): Wire {
  const name = readFields(z.object({ [nameField]: z.string() }), body)[nameField] ?? "";
  const credential = find(actor, metastore, ["storageCredential", "serviceCredential"], name);
  const { url, external_location_name: location } = readFields(Target, body);
  const target = location ? find(actor, metastore, ["externalLocation"], location).text("url") : url;
  const failure = identityFailure(actor, credential.fields, target);
  return { results: [{ operation: "READ", result: failure ? "FAIL" : "PASS", message: failure?.message }] };
}

/** The routes that reach past a securable, to its files, its versions or its storage. */
export function addDataRoutes(route: AddRoute): void {
  route("GET /api/2.0/fs/directories/Volumes/*path", listDirectory);
  route(`GET ${BASE}/models/:name/versions`, listVersions);
  route(`PUT ${BASE}/models/:name/aliases/:alias`, (call) => setAlias(call, readFields(Alias, call.body).version_num));
  route(`DELETE ${BASE}/models/:name/aliases/:alias`, (call) => setAlias(call));
  route(`POST ${BASE}/validate-storage-credentials`, (call) => validate(call, "storage_credential_name"), {
    write: false,
  });
  route(`POST ${BASE}/validate-credentials`, (call) => validate(call, "credential_name"), { write: false });
}
