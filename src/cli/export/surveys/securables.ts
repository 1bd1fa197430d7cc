import { omit } from "lodash";
import { bindingsOf } from "../../../api/catalog/bindings";
import { KINDS, type SecurableKind } from "../../../api/catalog/kinds";
import type { Securable, UnityCatalog } from "../../../api/catalog/unity-catalog";
import { compact, type JsonObject, type Value } from "../../../diff";
import { inMetastore } from "../../../providers/catalog/securable";
import { handlerOf } from "../../../providers/registry";
import { fromWire } from "../../../resources/core";
import { mapConcurrently } from "../concurrency";
import { BUILT_IN, type Candidate, exported, type ExportedType, type Search } from "../exported-type";

export const SYSTEM_USER = "System User";
/** The groups that Databricks makes for a workspace's own catalog, and gives that catalog and its storage to. */
export const WORKSPACE_GROUP = /^_workspace_(admins|users)_/;

const SYSTEM_CATALOGS = ["system", "samples", "hive_metastore"];
const SYSTEM_CATALOG_TYPES = ["SYSTEM_CATALOG", "INTERNAL_CATALOG", "MANAGED_ONLINE_CATALOG"];
/** The schemas of these are those of another database, or of a share. */
const MIRRORS = ["FOREIGN_CATALOG", "DELTASHARING_CATALOG"];

type Particulars = Partial<ExportedType<UnityCatalog, Securable>>;

const summaryOf = ({ summary }: Candidate): Securable => summary as Securable;

/** The id of the workspace's metastore. Where it has none, one note says so for every type. */
export function metastoreIdOf(search: Search): Promise<string | undefined> {
  const { runtime, place } = search;
  return runtime.shared(["exported metastore"], () =>
    search.ifAllowed("Unity Catalog", async () => (await inMetastore.connect(place, runtime).metastore()).metastoreId),
  );
}

export const externalStorage = [
  securables("StorageCredential", KINDS.storageCredential),
  securables("ServiceCredential", KINDS.credential),
  securables("ExternalLocation", KINDS.externalLocation),
  securables("ExternalConnection", KINDS.connection, {
    trim(chosen, live, _candidate, remark) {
      if (live.raw.credential_type !== undefined)
        remark("may sign in with secret options, which reads hide. They stay. Declare them before you change it.");
      return { options: {}, ...withoutImplied(chosen, live.raw) };
    },
    defaults: { readOnly: true },
  }),
];

export const dataObjects = [
  securables("Catalog", KINDS.catalog, {
    objection(candidate) {
      const isSystem = SYSTEM_CATALOGS.includes(candidate.name) || SYSTEM_CATALOG_TYPES.includes(typeOf(candidate));
      return isSystem ? BUILT_IN : objectionTo(candidate);
    },
    reasonToLeave: (candidate) => (candidate.name === "main" ? "came with the metastore." : reasonToLeave(candidate)),
  }),
  securables("Schema", KINDS.schema, {
    candidates: (search) =>
      childrenOf(
        search,
        "Schema",
        search.containers("Catalog").filter((catalog) => !MIRRORS.includes(typeOf(catalog))),
      ),
    objection: (candidate) => (summaryOf(candidate).name === "information_schema" ? BUILT_IN : objectionTo(candidate)),
    reasonToLeave: (candidate) => (summaryOf(candidate).name === "default" ? "came with its catalog." : undefined),
  }),
  securables("Volume", KINDS.volume, {
    candidates: (search) => childrenOf(search, "Volume", search.containers("Schema")),
    // The service picks where a managed volume lies.
    trim: (chosen, { raw }) =>
      omit(withoutImplied(chosen, raw), chosen.volumeType === "EXTERNAL" ? [] : ["volumeType", "storageLocation"]),
  }),
  securables("RegisteredModel", KINDS.model, {
    candidates: (search) => childrenOf(search, "RegisteredModel", search.containers("Schema")),
    trim(chosen, { raw }) {
      const isPickedByService = /\/models\/[\da-f-]{36}$/.test(String(raw.storage_location));
      return omit(withoutImplied(chosen, raw), isPickedByService ? ["storageLocation"] : []);
    },
  }),
];

function securables(type: string, kind: SecurableKind, particulars: Particulars = {}): ExportedType {
  return exported<UnityCatalog, Securable>({
    type,
    candidates: async (search) => ((await metastoreIdOf(search)) ? byFullName(await search.list(type)) : []),
    objection: objectionTo,
    reasonToLeave,
    // The handler's read goes by a stored lineage, which would take a second call to find out.
    async read({ api }, { id }) {
      const raw = await api.get(kind, id);
      if (!raw) return undefined;
      const isIsolated = String(raw.isolation_mode).endsWith("ISOLATED");
      const workspaceBindings = (isIsolated ? await bindingsOf(api.http, kind, id) : undefined) as unknown as Value;
      return { value: compact({ ...fromWire(handlerOf(type).definition.schema, raw), workspaceBindings }), raw };
    },
    trim: (chosen, { raw }) => withoutImplied(chosen, raw),
    ...particulars,
  });
}

async function childrenOf(
  search: Search,
  type: string,
  parents: readonly Candidate[],
): Promise<Candidate<Securable>[]> {
  const lists = await mapConcurrently(parents, ({ id }) => {
    const [catalogName, schemaName] = id.split(".");
    return search.list(type, compact({ catalogName, schemaName }));
  });
  return byFullName(lists.flat());
}

function byFullName(candidates: readonly Candidate[]): Candidate<Securable>[] {
  return candidates.map((candidate) => ({ ...candidate, name: candidate.id }) as Candidate<Securable>);
}

function typeOf(catalog: Candidate): string {
  return String(summaryOf(catalog).catalog_type);
}

function objectionTo(candidate: Candidate): string | undefined {
  const { name, browse_only } = summaryOf(candidate);
  if (name.startsWith("__databricks")) return BUILT_IN;
  return browse_only === true ? "may be browsed by the caller, but not read." : undefined;
}

function reasonToLeave(candidate: Candidate): string | undefined {
  const owner = summaryOf(candidate).owner ?? "";
  return owner === SYSTEM_USER || WORKSPACE_GROUP.test(owner) ? "was made by Databricks." : undefined;
}

/** An object is its creator's until someone chooses another owner. */
function withoutImplied(chosen: JsonObject, { owner, created_by }: Securable): JsonObject {
  return owner === created_by || WORKSPACE_GROUP.test(owner ?? "") ? omit(chosen, "owner") : chosen;
}
