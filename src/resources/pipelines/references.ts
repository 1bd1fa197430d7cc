import { mapKeys } from "lodash";
import type { Catalog } from "../catalog/catalog";
import type { ExternalConnection } from "../catalog/external-connection";
import type { Schema } from "../catalog/schema";
import { CLUSTER_SPEC_REFERENCES, type ClusterSpecReferences } from "../compute/cluster-spec-references";
import type { Optional, Reference, References } from "../core";
import type { Directory } from "../files/directory";
import type { Notebook } from "../files/notebook";
import type { WorkspaceFile } from "../files/workspace-file";
import { INGESTED_KINDS } from "./ingestion";

const catalog: Reference = { to: { Catalog: "name" }, takesResource: true };
const schema: Reference = { to: { Schema: "name" }, takesResource: true };
const directory: Reference = { to: { Directory: "path" }, takesResource: true };
const connection: Reference = { as: "connection", to: { ExternalConnection: "name" } };

export const PIPELINE_REFERENCES: References = {
  catalog,
  schema,
  target: schema,
  rootPath: directory,
  parentPath: directory,
  "eventLog.catalog": catalog,
  "eventLog.schema": schema,
  "libraries.*.notebook.path": { to: { Notebook: "path" }, takesResource: true },
  "libraries.*.file.path": { to: { WorkspaceFile: "path" }, takesResource: true },
  ...mapKeys(CLUSTER_SPEC_REFERENCES, (_reference, field) => `clusters.*.${field}`),
  "gatewayDefinition.connectionName": connection,
  "gatewayDefinition.gatewayStorageCatalog": catalog,
  "gatewayDefinition.gatewayStorageSchema": schema,
  "ingestionDefinition.connectionName": connection,
  "ingestionDefinition.ingestionGatewayId": { as: "ingestionGateway", to: { Pipeline: "id" } },
  "ingestionDefinition.dataStagingOptions.catalogName": catalog,
  "ingestionDefinition.dataStagingOptions.schemaName": schema,
  ...Object.fromEntries(
    INGESTED_KINDS.flatMap((kind): [string, Reference][] => [
      [`ingestionDefinition.objects.*.${kind}.destinationCatalog`, catalog],
      [`ingestionDefinition.objects.*.${kind}.destinationSchema`, schema],
    ]),
  ),
};

/** The resource that a field of text takes as well, by the field's name. */
type ResourceFor<Field> = Field extends "catalog" | "catalogName" | "destinationCatalog" | "gatewayStorageCatalog"
  ? Catalog
  : Field extends "schema" | "schemaName" | "destinationSchema" | "gatewayStorageSchema"
    ? Schema
    : Field extends "rootPath" | "parentPath"
      ? Directory
      : Field extends "path"
        ? Notebook | WorkspaceFile
        : never;

interface ConnectionReference {
  /** The connection, in place of `connectionName`. It brings its workspace. */
  connection?: ExternalConnection;
}

interface GatewayReference<Pipeline> {
  /** The gateway pipeline, in place of `ingestionGatewayId`. It brings its workspace. */
  ingestionGateway?: Pipeline;
}

type WithResources<Block, Pipeline> = "instancePoolId" extends keyof Block
  ? Block & ClusterSpecReferences
  : "ingestionGatewayId" extends keyof Block
    ? Block & ConnectionReference & GatewayReference<Pipeline>
    : "connectionName" extends keyof Block
      ? Optional<Block, "connectionName" & keyof Block> & ConnectionReference
      : Block;

/** A part of a pipeline in which, at any depth, a resource may stand for its name or id. `Pipeline` is the class of that name. */
export type Referring<Part, Pipeline> = Part extends readonly (infer Entry)[]
  ? Referring<Entry, Pipeline>[]
  : Part extends string | number | boolean | undefined
    ? Part
    : string extends keyof Part
      ? Part
      : Part extends object
        ? WithResources<
            {
              [Field in keyof Part]: string extends Part[Field]
                ? Part[Field] | ResourceFor<Field>
                : Referring<Part[Field], Pipeline>;
            },
            Pipeline
          >
        : Part;
