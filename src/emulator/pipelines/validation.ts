import _ from "lodash";
import { invalidParameter } from "../kernel/reply";
import type { Spec } from "./fields";

const CREATE_ONLY = [
  ...["connection_name", "ingestion_gateway_id", "ingest_from_uc_foreign_catalog"].map(
    (field) => `ingestion_definition.${field}`,
  ),
  ...["connection_id", "connection_name", "gateway_storage_catalog", "gateway_storage_schema"].map(
    (field) => `gateway_definition.${field}`,
  ),
];

export function validate(spec: Spec): void {
  const { catalog, libraries = [], clusters = [] } = spec;
  const has = (kind: string): boolean => libraries.some((library) => library[kind] !== undefined);
  const faults: [unknown, string][] = [
    [catalog && spec.storage, "A pipeline cannot have both a catalog and a storage location."],
    [spec.schema && spec.target, "Only one of schema and target can be specified."],
    [has("glob") && (has("notebook") || has("file")), "A glob cannot be used together with a notebook or a file."],
    [spec.ingestion_definition && libraries.length > 0, "An ingestion pipeline cannot have libraries."],
    [spec.serverless && clusters.length > 0, "Cluster settings cannot be used with serverless compute."],
    [spec.serverless && !catalog && !spec.ingestion_definition, "Serverless compute needs a catalog."],
    [spec.serverless && (spec.edition ?? "ADVANCED") !== "ADVANCED", "Serverless compute needs the ADVANCED edition."],
    [_.uniqBy(clusters, "label").length < clusters.length, "Cluster labels must be unique."],
  ];
  for (const [isFound, message] of faults) if (isFound) throw invalidParameter(message);
}

/** Both have their default storage filled in, so a move to or from a catalog shows as a change of storage. */
export function refuseCreateOnlyChanges(before: Spec, after: Spec): void {
  if (before.storage !== after.storage)
    throw invalidParameter("Cannot modify storage location of an existing pipeline");
  // Protocol buffers do not tell `false` from a field that is left out.
  const valueIn = (spec: Spec, path: string): unknown => {
    const value: unknown = _.get(spec, path);
    return value === false ? undefined : value;
  };
  const changed = CREATE_ONLY.find((path) => valueIn(before, path) !== valueIn(after, path));
  if (changed !== undefined) throw invalidParameter(`Cannot modify ${changed} of an existing pipeline`);
}
