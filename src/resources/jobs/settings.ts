import { z } from "zod";
import { asSet, ignoringCase, inPlace, keyedBy, ownedByKey, type Path, normalisedText } from "../../diff";
import { CLUSTER_SPEC_SECRETS, type ClusterSpec, clusterSpec } from "../compute/cluster-spec";
import { overriddenPaths } from "../compute/cluster-spec-rules";
import { count, extraField, oneOf, type RulesOf, rulesUnder, softLimit, text, textMap } from "../core";
import { plainPath } from "../files/path";
import { monitoringFields, monitoringRules, notificationSettings } from "./notifications";
import { key, newClusterRules, task, taskRules } from "./task";
import { triggerFields, triggerRules } from "./triggers";

export const jobCluster = z.strictObject({
  /** The name by which tasks refer to the cluster. */
  jobClusterKey: key,
  /** What the cluster is made of. Give this, `serverlessCompute` or `serverlessComputeId`. */
  newCluster: clusterSpec.optional(),
  /** Runs its tasks on serverless compute. One job cluster at most can be serverless. */
  serverlessCompute: z
    .strictObject({
      /** The serverless compute policy, whose rate limit its tasks share. */
      policyId: text.optional(),
    })
    .optional(),
  /** Runs its tasks on this serverless compute object. */
  serverlessComputeId: text.optional(),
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
    /** An environment file, or a workspace's base environment, to build on, in place of `environmentVersion`. */
    baseEnvironment: text.optional(),
    /** A container image, as `catalog.schema.artifact:tag`, in place of a version or a base. */
    imageUri: text.optional(),
    /** The path of a `pyproject.toml`, in place of all the other fields. */
    projectEnvironment: text.optional(),
    /** Lines of a `requirements.txt`. The list is owned whole. */
    dependencies: z.array(text).optional(),
    /** Paths of JARs. The list is owned whole. */
    javaDependencies: z.array(text).optional(),
    ...extraField,
  }),
});

const variableSet = z.strictObject({
  /** The name by which tasks refer to these variables. */
  environmentVariablesKey: text,
  /** The variables. */
  spec: z
    .strictObject({
      /** Values by name, which win over those of `files`. Only the declared keys are owned. */
      variables: textMap.optional(),
      /** Paths of `.env` files in the workspace or a volume. The list is owned whole. */
      files: softLimit(z.array(text), { max: 5 }).optional(),
    })
    .optional(),
  ...extraField,
});

const parameter = z.strictObject({
  /** The name, as in `{{job.parameters.NAME}}`. */
  name: text,
  /** The value for a run that gives none. */
  default: z.string(),
});

export const gitSource = z.strictObject({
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
  /** Checks out only a part of the repository. */
  sparseCheckout: z
    .strictObject({
      /** The folders, from the repository's root. */
      patterns: z.array(text).optional(),
    })
    .optional(),
  /** Where the repository holds the job's own definition. */
  jobSource: z
    .strictObject({
      /** The path of the YAML file. */
      jobConfigPath: text,
      /** The branch that it is imported from. */
      importFromGitBranch: text,
    })
    .optional(),
  ...extraField,
});

export const runAs = z.strictObject({
  /** A user's e-mail address. */
  userName: text.optional(),
  /** A service principal's application id. */
  servicePrincipalName: text.optional(),
  /** A group's name. */
  groupName: text.optional(),
});

export const GIT_REFERENCES = ["gitBranch", "gitTag", "gitCommit"] as const;
export const JOB_CLUSTER_KINDS = ["newCluster", "serverlessCompute", "serverlessComputeId"] as const;
export const ENVIRONMENT_BASES = ["environmentVersion", "baseEnvironment", "imageUri", "projectEnvironment"] as const;
export const IDENTITIES = runAs.keyof().options;

export const jobSettings = z.strictObject({
  /** The name in the workspace. Default: the Pulumi name. */
  name: softLimit(text, { max: 4096 }).optional(),
  /** What the job is for. */
  description: softLimit(z.string(), { max: 27_700 }).optional(),
  /** The workspace folder that holds the job, such as `"/Workspace/Projects/etl"`. Default: none. */
  parentPath: text.optional(),
  /** What the job does: 1,000 tasks at most. Tasks that others add stay, unless `exclusive` is set. */
  tasks: softLimit(z.array(task), { max: 1000 }).optional(),
  /** Clusters that the tasks of a run share. Only the declared ones are owned. */
  jobClusters: z.array(jobCluster).optional(),
  /** Environments for serverless tasks. Only the declared ones are owned. */
  environments: z.array(environment).optional(),
  /** Sets of environment variables for serverless tasks. Only the declared ones are owned. */
  environmentVariables: softLimit(z.array(variableSet), { max: 10 }).optional(),
  /** Parameters that every task gets. Only the declared ones are owned. */
  parameters: z.array(parameter).optional(),
  ...triggerFields,
  /** The repository that the tasks' code comes from. */
  gitSource: gitSource.optional(),
  /** Whom the job runs as: one of the three. Default: its owner. */
  runAs: runAs.optional(),
  /** How many runs may be under way at once. 0 skips every run. Default: 1. */
  maxConcurrentRuns: softLimit(count, { max: 1000 }).optional(),
  /** What becomes of a run that cannot start yet. */
  queue: z
    .strictObject({
      /** It waits, and is not skipped. Default: `true` for a new job; an adopted one stays as it is. */
      enabled: z.boolean(),
    })
    .optional(),
  ...monitoringFields,
  /** Which runs are not reported. */
  notificationSettings: notificationSettings.optional(),
  /** Tags for the job and its clusters, 25 at most. Only the declared keys are owned. */
  tags: textMap.optional(),
  /** Whether serverless compute favours speed or cost. */
  performanceTarget: oneOf("PERFORMANCE_OPTIMIZED", "STANDARD", "COST_OPTIMIZED").optional(),
  /** For `"COST_OPTIMIZED"`, the time in which a run should end. */
  durationTarget: oneOf("NO_FLEXIBILITY", "4h", "12h", "24h", "72h").optional(),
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
  parentPath: inPlace({ as: normalisedText(plainPath) }),
  tasks: inPlace({ as: keyedBy("taskKey"), reason: "runs that are under way keep their tasks" }),
  ...rulesUnder("tasks", taskRules),
  jobClusters: inPlace({ as: keyedBy("jobClusterKey") }),
  ...rulesUnder("jobClusters", newClusterRules),
  "jobClusters.serverlessCompute": inPlace({ isAlwaysShown: true }),
  environments: inPlace({ as: keyedBy("environmentKey") }),
  environmentVariables: inPlace({ as: keyedBy("environmentVariablesKey") }),
  "environmentVariables.spec.variables": inPlace({ as: ownedByKey }),
  parameters: inPlace({ as: keyedBy("name") }),
  ...triggerRules,
  gitSource: inPlace(),
  "gitSource.gitProvider": inPlace({ as: normalisedText((name) => name.toLowerCase().replaceAll("_", "")) }),
  "gitSource.sparseCheckout.patterns": inPlace({ as: asSet }),
  runAs: inPlace({ reason: "once it is no longer declared, the job runs as its owner" }),
  "runAs.*": inPlace({ as: ignoringCase }),
  maxConcurrentRuns: inPlace({ absent: 1 }),
  queue: inPlace({ as: ownedByKey }),
  "queue.enabled": inPlace({ absent: true }),
  ...monitoringRules,
  tags: inPlace({ as: ownedByKey }),
  performanceTarget: inPlace(),
  durationTarget: inPlace(),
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
