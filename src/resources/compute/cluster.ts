import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import {
  conditional,
  inPlace,
  type JsonObject,
  member,
  option,
  ownedByKey,
  restart,
  type Rule,
  type RuleOptions,
  type RuleTable,
  writeOnly,
} from "../../diff";
import {
  INSTEAD_OF_PROVIDER_CONFIG,
  pageIn,
  type WorkspaceConnection,
  workspaceField,
  workspaceRule,
} from "../connections";
import {
  type Definition,
  ifExistsOrAnotherField,
  type Inputs,
  type Outputs,
  Resource,
  restartPolicyField,
  softLimit,
} from "../core";
import { CLUSTER_SPEC_SECRETS, clusterSpecFields } from "./cluster-spec";
import { CLUSTER_SPEC_INSTEAD_OF, clusterSpecChecks } from "./cluster-spec-checks";
import { CLUSTER_SPEC_REFERENCES, type ClusterSpecReferences } from "./cluster-spec-references";
import { clusterSpecRules, dependentRules, overriddenPaths } from "./cluster-spec-rules";
import { libraryClaims } from "./library-claims";
import { checkLibraries, librariesRules, librarySpec } from "./library-spec";

const schema = z.strictObject({
  ...workspaceField,
  /** The name in the workspace. Default: the Pulumi name. */
  clusterName: z.string().optional(),
  ...clusterSpecFields,
  /** Stops the cluster after so many idle minutes: 10 to 43,200, or 0 for never. Default: never, unless a policy says otherwise. */
  autoterminationMinutes: softLimit(
    z.int().refine((minutes) => minutes === 0 || minutes >= 10, "must be 0, for never, or at least 10"),
    { max: 43_200 },
  ).optional(),
  /** What may run on the cluster. */
  workloadType: z
    .strictObject({
      /** The kinds of work. */
      clients: z.strictObject({
        /** Jobs may. Default: `true`. */
        jobs: z.boolean().optional(),
        /** Notebooks may. Default: `true`. */
        notebooks: z.boolean().optional(),
      }),
    })
    .optional(),
  /** Libraries to install. Those that others install stay. */
  libraries: z.array(librarySpec).optional(),
  /** Keeps the cluster past the 30 days after which a stopped one is purged. It takes a workspace admin. */
  isPinned: z.boolean().optional(),
  ...restartPolicyField,
  /** Values whose change restarts the cluster if it is running, such as the hash of a wheel. */
  restartOn: z.unknown().optional(),
  /** Does not wait for the cluster to come up, or for its libraries. Default: `false`. */
  noWait: z.boolean().optional(),
  /** Stops a new cluster once it has come up or, with `noWait`, at once. Default: `false`. */
  stopAfterCreate: z.boolean().optional(),
  ...ifExistsOrAnotherField,
});

export type ClusterDeclaration = z.infer<typeof schema>;

const EDITED = "an edit restarts a running cluster";
const edit = (options?: RuleOptions): Rule => restart(EDITED, options);

/** A resize needs a whole size. Handing any of it back to a policy takes an edit. */
function partialSizeRules({ numWorkers, autoscale }: JsonObject): RuleTable {
  const isWhole =
    numWorkers !== undefined || ["minWorkers", "maxWorkers"].every((key) => member(autoscale, key) !== undefined);
  if (isWhole || typeof autoscale === "string") return {};
  const rule = conditional(EDITED, (_from, to) => (to === undefined ? "restart" : "inPlace"), { atWorst: "inPlace" });
  return { numWorkers: rule, autoscale: rule, "autoscale.minWorkers": rule, "autoscale.maxWorkers": rule };
}

export const clusterDefinition: Definition<ClusterDeclaration> = {
  type: "Cluster",
  schema,
  rules: {
    workspace: workspaceRule,
    clusterName: edit({ absent: "" }),
    ...clusterSpecRules(edit),
    autoterminationMinutes: edit({ absent: 0 }),
    workloadType: edit({ as: ownedByKey }),
    "workloadType.clients.jobs": edit({ absent: true }),
    "workloadType.clients.notebooks": edit({ absent: true }),
    ...librariesRules("a removal takes effect at the next restart"),
    isPinned: inPlace({ absent: false }),
    restartPolicy: option(),
    restartOn: conditional("a new value asks for a restart", (_from, to) => (to === undefined ? "none" : "restart"), {
      atWorst: "restart",
      as: writeOnly,
    }),
    noWait: option(),
    stopAfterCreate: option(),
    ifExists: option(),
  },
  rulesFor: (args) => ({ ...dependentRules(edit, args), ...partialSizeRules(args) }),
  serverManaged: overriddenPaths,
  nameField: "clusterName",
  outputs: ["state", "defaultTags"],
  secrets: CLUSTER_SPEC_SECRETS,
  references: CLUSTER_SPEC_REFERENCES,
  claims: libraryClaims,
  insteadOf: { ...INSTEAD_OF_PROVIDER_CONFIG, ...CLUSTER_SPEC_INSTEAD_OF },
  checks: [...clusterSpecChecks, (args, report) => checkLibraries(args.libraries, report)],
  advice: [
    ({ args, applied }) =>
      applied === undefined && (args.autoterminationMinutes ?? args.policyId) === undefined
        ? "never stops by itself. Set autoterminationMinutes, to 0 if you mean that."
        : undefined,
  ],
};

export interface ClusterArgs extends Inputs<ClusterDeclaration & ClusterSpecReferences> {}

export interface Cluster extends Outputs<ClusterDeclaration> {}

/**
 * An all-purpose cluster. It restarts only for a change that needs it, and only when preview has said so.
 *
 * @example
 * const etl = new Cluster("etl", {
 *   sparkVersion: getSparkVersionOutput({ longTermSupport: true }).id,
 *   nodeTypeId: getNodeTypeOutput({ localDisk: true }).id,
 *   autoscale: { minWorkers: 1, maxWorkers: 8 },
 *   autoterminationMinutes: 30,
 *   libraries: [{ pypi: { package: "polars==1.9.0" } }],
 * });
 */
export class Cluster extends Resource {
  /** The cluster's id. */
  readonly clusterId: pulumi.Output<string>;
  /** The cluster's page in the workspace. */
  readonly url: pulumi.Output<string>;
  /** The workspace that holds the cluster. */
  readonly connection: pulumi.Output<WorkspaceConnection>;
  /** Its state at the last deploy or refresh, such as `RUNNING` or `TERMINATED`. */
  declare readonly state: pulumi.Output<string>;
  /** The tags that Databricks adds. */
  declare readonly defaultTags: pulumi.Output<Record<string, string>>;

  constructor(name: string, args: ClusterArgs, opts?: pulumi.CustomResourceOptions) {
    super(clusterDefinition, name, args, opts);
    this.clusterId = this.id;
    this.connection = this.workspace as pulumi.Output<WorkspaceConnection>;
    this.url = pageIn(this.connection, "compute/clusters", this.id);
  }
}
