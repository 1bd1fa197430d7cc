import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { inPlace, option, ownedByKey, writeOnly } from "../../diff";
import {
  INSTEAD_OF_PROVIDER_CONFIG,
  pageIn,
  type WorkspaceConnection,
  workspaceField,
  workspaceRule,
} from "../connections";
import {
  type Definition,
  exactlyOneOf,
  extraField,
  ifExistsField,
  type Inputs,
  type Optional,
  type Outputs,
  presenceIn,
  Resource,
  text,
} from "../core";
import type { Directory } from "../files/directory";
import { absolutePath, pathRule, plainPath } from "../files/path";
import { WAREHOUSE_REFERENCES, type WarehouseReference } from "../warehouses/reference";

const schema = z.strictObject({
  ...workspaceField,
  /** The name in the workspace. No other dashboard in its directory may have it. Default: the Pulumi name. */
  displayName: text
    .max(500)
    .regex(/^[^/]*$/, "cannot hold a slash, as it is also a file's name. Give the directory as parentPath")
    .refine((name) => !/\.(json|lvdash|yml)$/.test(name), "cannot end in .json, .lvdash or .yml. Leave that off")
    .optional(),
  /** The id of the SQL warehouse that runs the dashboard's queries. */
  warehouseId: text,
  /** A local `.lvdash.json` file, from the project's folder if the path is relative. Give this or `serializedDashboard`. */
  filePath: text.optional(),
  /** What such a file holds, as an object or as JSON text. State keeps only its hash, so it is not an output. */
  serializedDashboard: z.union([text, z.record(z.string(), z.unknown())]).optional(),
  /** The catalog in which every dataset looks for tables whose names give none. Default: what each dataset says. */
  datasetCatalog: text.optional(),
  /** The schema in which every dataset looks for tables whose names give none. Default: what each dataset says. */
  datasetSchema: text.optional(),
  /**
   * Viewers run the queries with the rights of the deploying identity, and so see data that their own rights do not show
   * them. Default: `false` for a new dashboard, unlike in `@pulumi/databricks`. One that is adopted keeps its setting.
   */
  embedCredentials: z.boolean().optional(),
  /** The directory that holds the dashboard, which must exist. Default: the deploying identity's home folder. */
  parentPath: absolutePath.optional(),
  ...extraField,
  ...ifExistsField,
});

export type DashboardDeclaration = z.infer<typeof schema>;

/** Whether two directories may be one. Only a call could tell whose home folder stands in for one that is not declared. */
function mayBeSameDirectory(first: string | undefined, second: string | undefined): boolean {
  const paths = [first, second].flatMap((path) => (path === undefined ? [] : [plainPath(path).toLowerCase()]));
  return paths.length === 2 ? paths[0] === paths[1] : paths.every((path) => /^\/users\/[^/]+$/.test(path));
}

const READ_ONLY = ["createTime", "dashboardChangeDetected", "lifecycleState", "path", "updateTime"];

export const dashboardDefinition: Definition<DashboardDeclaration> = {
  type: "Dashboard",
  schema,
  rules: {
    workspace: workspaceRule,
    displayName: inPlace(),
    warehouseId: inPlace(),
    filePath: option(),
    serializedDashboard: option(),
    contentHash: inPlace({ reason: "the draft is overwritten, and published" }),
    datasetCatalog: inPlace({ as: writeOnly }),
    datasetSchema: inPlace({ as: writeOnly }),
    embedCredentials: inPlace({ clearWith: false }),
    publication: inPlace({ reason: "the draft is published" }),
    parentPath: pathRule("the API cannot move a dashboard, and its link, schedules and grants do not follow"),
    extra: inPlace({ as: ownedByKey, staysIfRemoved: true }),
    ifExists: option(),
  },
  // `publication` is always declared as "current", so that a stale or missing one shows as drift.
  computed: { contentHash: ["filePath", "serializedDashboard"], publication: [] },
  withheld: ["serializedDashboard"],
  outputs: ["lastWrite"],
  nameField: "displayName",
  identity: ["displayName", "parentPath"],
  clashes: (applied, wanted) =>
    applied.displayName === wanted.displayName && mayBeSameDirectory(applied.parentPath, wanted.parentPath),
  references: { ...WAREHOUSE_REFERENCES, parentPath: { as: "parent", to: { Directory: "path" } } },
  insteadOf: {
    ...INSTEAD_OF_PROVIDER_CONFIG,
    ...Object.fromEntries(READ_ONLY.map((field) => [field, "Remove it: the service sets it."])),
    dashboardId: "To take over a dashboard that exists, use the import option.",
    source: "Give the local file as filePath.",
    md5: "Remove it: changes are found by hash, which is the output contentHash.",
    etag: "Remove it: state keeps the etag, and an edit in the workspace shows as drift.",
  },
  checks: [(args, report) => exactlyOneOf(presenceIn(args), ["filePath", "serializedDashboard"], report)],
};

export interface DashboardArgs
  extends Inputs<Optional<DashboardDeclaration, "warehouseId">>, Inputs<WarehouseReference> {
  /** The directory, in place of `parentPath`. It brings its workspace. */
  parent?: pulumi.Input<Directory>;
}

export interface Dashboard extends Outputs<Omit<DashboardDeclaration, "serializedDashboard">> {}

/**
 * An AI/BI (Lakeview) dashboard, from an exported `.lvdash.json` file or from an object. Each change is published. An edit
 * in the workspace shows as drift, and so does a publication that is stale or missing. Removing the resource moves the
 * dashboard to the trash.
 *
 * @example
 * const sales = new Dashboard("sales", {
 *   warehouseId: "1234567890abcdef",
 *   filePath: "dashboards/sales.lvdash.json",
 *   datasetCatalog: "sales",
 * });
 * export const link = sales.url;
 */
export class Dashboard extends Resource {
  /** The SHA-256 of the content, whatever its spacing and order of keys. It is secret if the content is. */
  declare readonly contentHash: pulumi.Output<string>;
  /** The dashboard's id. */
  readonly dashboardId: pulumi.Output<string>;
  /** The page of the published dashboard. */
  readonly url: pulumi.Output<string>;

  constructor(name: string, args: DashboardArgs, opts?: pulumi.CustomResourceOptions) {
    super(dashboardDefinition, name, args, opts);
    this.dashboardId = this.id;
    const draftPage = pageIn(this.workspace as pulumi.Output<WorkspaceConnection>, "dashboardsv3", this.id);
    this.url = draftPage.apply((page) => page.replace(/\?|$/, "/published$&"));
  }
}
