import { z } from "zod";
import { asSet, ignoringCase, inPlace, keyedBy, ownedByKey, type Path, respelt } from "../../diff";
import { CLUSTER_SPEC_SECRETS, type ClusterSpec, clusterSpec } from "../compute/cluster-spec";
import { overriddenPaths } from "../compute/cluster-spec-rules";
import { count, extraField, oneOf, type RulesOf, rulesUnder, text, textMap } from "../core";
import { monitoringFields, monitoringRules, notificationSettings } from "./notifications";
import { key, newClusterRules, task, taskRules } from "./task";
import { triggerFields } from "./triggers";

const jobCluster = z.strictObject({
  /** The name by which tasks refer to the cluster. */
  jobClusterKey: key,
  /** What the cluster is made of. */
  newCluster: clusterSpec,
  ...extraField,
});

const environment = z.strictObject({
  /** The name by which tasks refer to the environment. */
  environmentKey: key,
  /** What the environment holds. */
  spec: z.strictObject({
    /** The version of the serverless environment, such as `"3"`. */
    environmentVersion: text.optional(),
    /** The older name of `environmentVersion`. */
    client: text.optional(),
    /** An environment file, or a workspace's base environment, to build on. */
    baseEnvironment: text.optional(),
    /** Lines of a `requirements.txt`. The list is owned whole. */
    dependencies: z.array(text).optional(),
    /** Paths of JARs. The list is owned whole. */
    javaDependencies: z.array(text).optional(),
    ...extraField,
  }),
});

const parameter = z.strictObject({
  /** The name, as in `{{job.parameters.NAME}}`. */
  name: text,
  /** The value for a run that gives none. */
  default: z.string(),
});

const gitSource = z.strictObject({
  /** The repository's URL. */
  gitUrl: text,
  /** Its host, in any case: `"gitHub"`, `"gitLab"`, `"bitbucketCloud"`, `"azureDevOpsServices"` and so on. */
  gitProvider: text,
  /** The branch. Give one of `gitBranch`, `gitTag` and `gitCommit`. */
  gitBranch: text.optional(),
  /** The tag. */
  gitTag: text.optional(),
  /** The commit's hash. */
  gitCommit: text.optional(),
  ...extraField,
});

const runAs = z.strictObject({
  /** A user's e-mail address. */
  userName: text.optional(),
  /** A service principal's application id. */
  servicePrincipalName: text.optional(),
  /** A group's name. */
  groupName: text.optional(),
});

export const GIT_REFERENCES = ["gitBranch", "gitTag", "gitCommit"] as const;
export const IDENTITIES = runAs.keyof().options;

export const jobSettings = z.strictObject({
  /** The name in the workspace. Default: the Pulumi name. */
  name: text.max(4096).optional(),
  /** What the job is for. */
  description: z.string().max(27_700).optional(),
  /** What the job does: 1,000 tasks at most. Tasks that others add stay, unless `exclusive` is set. */
  tasks: z.array(task).max(1000).optional(),
  /** Clusters that the tasks of a run share. Only the declared ones are owned. */
  jobClusters: z.array(jobCluster).optional(),
  /** Environments for serverless tasks. Only the declared ones are owned. */
  environments: z.array(environment).optional(),
  /** Parameters that every task gets. Only the declared ones are owned. */
  parameters: z.array(parameter).optional(),
  ...triggerFields,
  /** The repository that the tasks' code comes from. */
  gitSource: gitSource.optional(),
  /** Whom the job runs as: one of the three. Default: its creator. */
  runAs: runAs.optional(),
  /** How many runs may be under way at once. 0 skips every run. Default: 1. */
  maxConcurrentRuns: count.max(1000).optional(),
  /** What becomes of a run that cannot start yet. */
  queue: z
    .strictObject({
      /** It waits, and is not skipped. Default: `true`. */
      enabled: z.boolean(),
    })
    .optional(),
  ...monitoringFields,
  /** Which runs are not reported. */
  notificationSettings: notificationSettings.optional(),
  /** Tags for the job and its clusters, 25 at most. Only the declared keys are owned. */
  tags: textMap.optional(),
  /** Whether serverless compute favours speed or cost. */
  performanceTarget: oneOf("PERFORMANCE_OPTIMIZED", "STANDARD").optional(),
  /** The budget policy for serverless compute. */
  budgetPolicyId: text.optional(),
  /** The usage policy for serverless compute. */
  usagePolicyId: text.optional(),
  /** `"UI_LOCKED"` keeps people from editing the job in the browser. Default: `"EDITABLE"`. */
  editMode: oneOf("EDITABLE", "UI_LOCKED").optional(),
  ...extraField,
});

export type JobSettings = z.infer<typeof jobSettings>;

export const jobSettingsRules: RulesOf<JobSettings> = {
  name: inPlace(),
  description: inPlace({ absent: "" }),
  tasks: inPlace({ as: keyedBy("taskKey"), reason: "runs that are under way keep their tasks" }),
  ...rulesUnder("tasks", taskRules),
  jobClusters: inPlace({ as: keyedBy("jobClusterKey") }),
  ...rulesUnder("jobClusters", newClusterRules),
  environments: inPlace({ as: keyedBy("environmentKey") }),
  parameters: inPlace({ as: keyedBy("name") }),
  schedule: inPlace(),
  trigger: inPlace(),
  "trigger.tableUpdate.tableNames": inPlace({ as: asSet }),
  continuous: inPlace({ isAlwaysShown: true }),
  gitSource: inPlace(),
  "gitSource.gitProvider": inPlace({ as: respelt((name) => name.toLowerCase().replaceAll("_", "")) }),
  runAs: inPlace({ reason: "once it is no longer declared, the job runs as its creator" }),
  "runAs.*": inPlace({ as: ignoringCase }),
  maxConcurrentRuns: inPlace({ absent: 1 }),
  queue: inPlace({ as: ownedByKey }),
  "queue.enabled": inPlace({ absent: true }),
  ...monitoringRules,
  tags: inPlace({ as: ownedByKey }),
  performanceTarget: inPlace(),
  budgetPolicyId: inPlace(),
  usagePolicyId: inPlace(),
  editMode: inPlace({ absent: "EDITABLE" }),
  extra: inPlace({ as: ownedByKey }),
};

/** Where a job has tasks, and where it has cluster specifications. */
export const TASK_PATHS = ["tasks.*", "tasks.*.forEachTask.task"];
export const CLUSTER_PATHS = ["jobClusters.*", ...TASK_PATHS].map((holder) => `${holder}.newCluster`);

export const JOB_SECRETS = CLUSTER_PATHS.flatMap((spec) => CLUSTER_SPEC_SECRETS.map((secret) => `${spec}.${secret}`));

/** What the service decides in the job's clusters, whatever is declared. */
export function overriddenInClusters({ jobClusters = [], tasks = [] }: JobSettings): Path[] {
  const under = (holder: Path, spec: ClusterSpec = {}): Path[] =>
    overriddenPaths(spec).map((path) => [...holder, "newCluster", ...path]);
  return [
    ...jobClusters.flatMap(({ jobClusterKey, newCluster }) => under(["jobClusters", jobClusterKey], newCluster)),
    ...tasks.flatMap(({ taskKey, newCluster, forEachTask }) => [
      ...under(["tasks", taskKey], newCluster),
      ...under(["tasks", taskKey, "forEachTask", "task"], forEachTask?.task.newCluster),
    ]),
  ];
}
