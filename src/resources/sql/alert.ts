import type * as pulumi from "@pulumi/pulumi";
import { isMatch } from "lodash";
import { z } from "zod";
import {
  ignoringCase,
  inPlace,
  type Json,
  keyedBy,
  member,
  normalised,
  option,
  ownedByKey,
  stableText,
  whole,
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
  eachKnown,
  exactlyOneOf,
  extraField,
  ifExistsOrAnotherField,
  type Inputs,
  oneOf,
  type Optional,
  type Outputs,
  presenceIn,
  type Report,
  reportUnder,
  Resource,
  text,
} from "../core";
import type { Directory } from "../files/directory";
import { absolutePath, pathRule } from "../files/path";
import { WAREHOUSE_REFERENCES, type WarehouseReference } from "../warehouses/reference";
import { isTimeZone } from "../jobs/quartz";
import { firesFrom } from "../jobs/quartz-dates";
import { checkSchedule } from "../jobs/trigger-checks";
import { alertEvaluation, checkEvaluation } from "./alert-evaluation";

const schema = z.strictObject({
  ...workspaceField,
  /** The name in the workspace. Default: the Pulumi name. */
  displayName: text.optional(),
  /** The SQL text whose result is watched. */
  queryText: text,
  /** The id of the SQL warehouse that runs the query. */
  warehouseId: text,
  /** The condition, and who is told when it is met. */
  evaluation: alertEvaluation,
  /** When the query runs. */
  schedule: z.strictObject({
    /** A Quartz expression, which starts with the seconds: `"0 30 7 * * ?"` is 07:30 every day. */
    quartzCronSchedule: text,
    /** The time zone, such as `"Europe/Paris"` or `"UTC"`. */
    timezoneId: text,
    /** Whether the schedule is paused. If it is not declared, a pause by someone else stays. */
    pauseStatus: oneOf("PAUSED", "UNPAUSED").optional(),
  }),
  /** Values for the markers in the text, such as `:region`. Like the text, the list is owned whole. */
  parameters: z
    .array(
      z.strictObject({
        /** The marker's name, without the colon. */
        name: text,
        /** The value, as text. Default: `NULL`. */
        value: z.string().optional(),
        /** The SQL type, such as `"INT"` or `"DECIMAL(10, 2)"`. Default: `"STRING"`. */
        type: text.optional(),
      }),
    )
    .optional(),
  /** A template for the subject of a notification. */
  customSummary: z.string().optional(),
  /** A template for the body of a notification. */
  customDescription: z.string().optional(),
  /** How the two templates are written: HTML with `{{NAME}}`, or Markdown with `@NAME`. Default: `"HTML"`. */
  customTemplateFormat: oneOf("HTML", "MARKDOWN").optional(),
  /** Who runs the query. Default: the deploying identity. */
  runAs: z
    .strictObject({
      /** A user's address. A user can name only their own. Give this or `servicePrincipalName`. */
      userName: text.optional(),
      /** The application id of a service principal that the deploying identity may use. */
      servicePrincipalName: text.optional(),
    })
    .optional(),
  /** The directory that holds the alert, which must exist. Default: the deploying identity's home folder. */
  parentPath: absolutePath.optional(),
  /** A removal deletes the alert for good. It takes effect once it has been deployed. Default: it goes to the trash. */
  purgeOnDelete: z.boolean().optional(),
  ...extraField,
  ...ifExistsOrAnotherField,
});

export type AlertDeclaration = z.infer<typeof schema>;

function subscriberOf(entry: Json): string {
  return ((member(entry, "userEmail") ?? member(entry, "destinationId") ?? "") as string).toLowerCase();
}

/** The service may fill in what is left out, such as a column's label. */
function isFilledIn(declared: Json, live: Json): boolean {
  return isMatch(live as object, declared as object);
}

/** The checks of a job's schedule, whose expression goes by another name. */
function checkAlertSchedule({ schedule }: AlertDeclaration, report: Report): void {
  const asInJob = {
    get quartzCronExpression(): string {
      return schedule.quartzCronSchedule;
    },
    get timezoneId(): string {
      return schedule.timezoneId;
    },
  };
  checkSchedule(asInJob, (field, message) =>
    report(["schedule", field === "timezoneId" ? field : "quartzCronSchedule"], message),
  );
}

function checkParameters({ parameters }: AlertDeclaration, report: Report): void {
  const names = new Set<string>();
  eachKnown(parameters, ({ name }, index) => {
    if (names.has(name)) report(["parameters", index, "name"], "is that of an earlier parameter. Keep one of the two.");
    names.add(name);
  });
}

export const alertDefinition: Definition<AlertDeclaration> = {
  type: "Alert",
  schema,
  rules: {
    workspace: workspaceRule,
    displayName: inPlace(),
    queryText: inPlace(),
    warehouseId: inPlace(),
    evaluation: inPlace(),
    // A threshold is either a value or a column, so a declared one cannot be merged with someone else's.
    "evaluation.threshold": inPlace({ as: whole, satisfiedBy: isFilledIn }),
    "evaluation.notification": inPlace({ as: ownedByKey }),
    "evaluation.notification.subscriptions": inPlace({ as: keyedBy(subscriberOf), clearWith: [] }),
    "evaluation.notification.subscriptions.userEmail": inPlace({ as: ignoringCase }),
    "evaluation.notification.notifyOnOk": inPlace({ clearWith: false }),
    "evaluation.notification.retriggerSeconds": inPlace({ clearWith: 0 }),
    schedule: inPlace(),
    "schedule.pauseStatus": inPlace({ clearWith: "UNPAUSED" }),
    parameters: inPlace({ clearWith: [] }),
    customSummary: inPlace({ clearWith: "" }),
    customDescription: inPlace({ clearWith: "" }),
    customTemplateFormat: inPlace({ clearWith: "HTML" }),
    runAs: inPlace({ as: normalised((identity) => stableText(identity).toLowerCase()), staysIfRemoved: true }),
    parentPath: pathRule("the API cannot move an alert"),
    purgeOnDelete: option(),
    extra: inPlace({ as: ownedByKey, staysIfRemoved: true }),
    ifExists: option(),
  },
  nameField: "displayName",
  // Whether two alerts may have one name is not documented, so the old alert goes to the trash first.
  clashes: (applied, wanted) => applied.displayName === wanted.displayName,
  references: { ...WAREHOUSE_REFERENCES, parentPath: { as: "parent", to: { Directory: "path" } } },
  insteadOf: {
    ...INSTEAD_OF_PROVIDER_CONFIG,
    runAsUserName: "Give runAs: { userName }, or runAs: { servicePrincipalName }.",
    queryId: "An alert holds its own SQL. Give that as queryText.",
    condition: "Give it as evaluation: { source, comparisonOperator, threshold }.",
    "schedule.quartzCronExpression": "An alert calls it quartzCronSchedule.",
  },
  checks: [
    (args, report) => checkEvaluation(args.evaluation, reportUnder(report, "evaluation")),
    checkAlertSchedule,
    checkParameters,
    ({ runAs }, report) => {
      if (runAs) exactlyOneOf(presenceIn(runAs), ["userName", "servicePrincipalName"], reportUnder(report, "runAs"));
    },
  ],
  advice: [
    ({ args }) =>
      isTimeZone(args.schedule.timezoneId)
        ? undefined
        : "has a time zone that this machine does not know. It is sent, and the service decides.",
    ({ args }) =>
      firesFrom(new Date().getFullYear(), args.schedule.quartzCronSchedule)
        ? undefined
        : "has a schedule that never fires, as its years have passed. Check the last field of quartzCronSchedule.",
  ],
};

export interface AlertArgs extends Inputs<Optional<AlertDeclaration, "warehouseId">>, Inputs<WarehouseReference> {
  /** The directory, in place of `parentPath`. It brings its workspace. */
  parent?: pulumi.Input<Directory>;
}

export interface Alert extends Outputs<AlertDeclaration> {}

/**
 * A SQL alert: it runs a query on a schedule, and notifies its subscribers when the result meets a condition. It takes the
 * arguments of `AlertV2` in `@pulumi/databricks`. Removing the resource moves the alert to the trash for 30 days.
 *
 * @example
 * const late = new Alert("late-orders", {
 *   warehouseId: "1234567890abcdef",
 *   queryText: "SELECT count(*) AS late FROM sales.raw.orders WHERE shipped_at > due_at",
 *   evaluation: {
 *     source: { name: "late" },
 *     comparisonOperator: "GREATER_THAN",
 *     threshold: { value: { doubleValue: 0 } },
 *     notification: { subscriptions: [{ userEmail: "on-call@example.com" }] },
 *   },
 *   schedule: { quartzCronSchedule: "0 30 7 * * ?", timezoneId: "Europe/Paris" },
 * });
 */
export class Alert extends Resource {
  /** The alert's id. */
  readonly alertId: pulumi.Output<string>;
  /** The alert's page in the workspace. */
  readonly url: pulumi.Output<string>;

  constructor(name: string, args: AlertArgs, opts?: pulumi.CustomResourceOptions) {
    super(alertDefinition, name, args, opts);
    this.alertId = this.id;
    this.url = pageIn(this.workspace as pulumi.Output<WorkspaceConnection>, "sql/alerts-v2", this.id);
  }
}
