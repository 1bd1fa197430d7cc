import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { ignoringCase, inPlace } from "../../diff";
import { type Definition, type Inputs, type Optional, type Outputs, Resource, text } from "../core";
import { assignmentFields, type AssignmentReferences, assignmentRules } from "./assignment";
import { INSTEAD_OF_ACCOUNT_ID } from "./configuration";
import type { Metastore } from "./metastore";

/** The default catalog of a workspace for which none was chosen. */
const USUAL_CATALOG = "hive_metastore";

const schema = z.strictObject({
  ...assignmentFields,
  /** The Unity Catalog metastore of the workspace's region. */
  metastoreId: text,
  /** The catalog for names that give none. Removing it goes back to `"hive_metastore"`. Default: what the workspace has. */
  defaultCatalogName: text.optional(),
});

export type MetastoreAssignmentDeclaration = z.infer<typeof schema>;

export const metastoreAssignmentDefinition: Definition<MetastoreAssignmentDeclaration> = {
  type: "MetastoreAssignment",
  schema,
  shownInId: ["workspaceId"],
  rules: {
    ...assignmentRules,
    metastoreId: inPlace({ as: ignoringCase, reason: "the workspace loses the catalogs of the old metastore" }),
    defaultCatalogName: inPlace({ as: ignoringCase, clearWith: USUAL_CATALOG }),
  },
  references: {
    // The first resource that is given brings the account, and an Azure workspace has none to bring.
    metastoreId: { as: "metastore", to: { Metastore: "id" } },
    workspaceId: { as: "workspace", to: { AwsWorkspace: "id", GcpWorkspace: "id", AzureWorkspace: "id" } },
  },
  claims: {
    MetastoreAssignment: (args: MetastoreAssignmentDeclaration) => ({
      parent: "metastores of workspaces",
      items: [String(args.workspaceId)],
    }),
  },
  insteadOf: INSTEAD_OF_ACCOUNT_ID,
  advice: [
    ({ changes }) =>
      changes.some(({ path, kind, effect }) => path[0] === "metastoreId" && kind !== "unknown" && effect === "inPlace")
        ? "moves the workspace to another metastore, as metastoreId differs. It loses the catalogs of the one that it has."
        : undefined,
  ],
};

export interface MetastoreAssignmentArgs
  extends Inputs<Optional<MetastoreAssignmentDeclaration, "workspaceId" | "metastoreId">>, AssignmentReferences {
  /** The metastore, in place of `metastoreId`. It brings its account. */
  metastore?: pulumi.Input<Metastore>;
}

export interface MetastoreAssignment extends Outputs<MetastoreAssignmentDeclaration> {}

/**
 * Attaches a workspace, on any cloud, to a Unity Catalog metastore. If Databricks has attached it to that one already, the
 * assignment is taken over. Removing the resource detaches the workspace.
 *
 * @example
 * declare const analytics: AwsWorkspace;
 * const metastore = new Metastore("ireland", { region: "eu-west-1" });
 * new MetastoreAssignment("analytics", { workspace: analytics, metastore });
 */
export class MetastoreAssignment extends Resource {
  constructor(name: string, args: MetastoreAssignmentArgs, opts?: pulumi.CustomResourceOptions) {
    super(metastoreAssignmentDefinition, name, args, opts);
  }
}
