import _ from "lodash";
import { type Declare, DirectStack, emulated } from "../../direct/index.js";

const ours = { userEmail: "Ours@example.com" };
const evaluation = { source: { name: "late" }, comparisonOperator: "EQUAL", threshold: { value: { doubleValue: 1 } } };
const schedule = { quartzCronSchedule: "0 30 7 * * ?", timezoneId: "UTC" };
const BASE = { queryText: "SELECT 1 AS late", warehouseId: "1234567890abcdef", evaluation, schedule };

const service = emulated();
const late =
  (args = {}) =>
  (declare: Declare) =>
    declare("Alert", "late", { ...BASE, ...args });
const evaluating = (fields: object) => ({ evaluation: { ...evaluation, ...fields } });
const held = () => service.alerts.get("late");

async function deployed(args = {}): Promise<DirectStack> {
  const stack = new DirectStack(service);
  await stack.up(late(args));
  return stack;
}

test("an alert that has run is no drift, and an update does not send its state back", async () => {
  const stack = await deployed();
  held().evaluate("TRIGGERED");
  await stack.expectQuiet(late());

  const { requests } = await stack.up(late(evaluating({ comparisonOperator: "NOT_EQUAL" })));

  const [{ query, body }] = _.filter(requests, "write");
  expect(query).toEqual({ update_mask: "evaluation" });
  expect(Object.keys(_.get(body, "evaluation")).sort()).toEqual(["comparison_operator", "source", "threshold"]);
});

test("someone else's pause outlasts a new schedule, and a declared pause ends with its declaration", async () => {
  const stack = await deployed();
  held().edit({ "schedule.pause_status": "PAUSED" });
  await stack.up(late({ schedule: { ...schedule, timezoneId: "Europe/Paris" } }));
  expect(held().fields.schedule).toMatchObject({ timezone_id: "Europe/Paris", pause_status: "PAUSED" });

  await stack.up(late({ schedule: { ...schedule, pauseStatus: "PAUSED" } }));
  await stack.up(late());
  expect(held().fields.schedule).toMatchObject({ pause_status: "UNPAUSED" });
});

test("removing the notification block keeps those who subscribed themselves", async () => {
  const stack = await deployed(evaluating({ notification: { subscriptions: [ours], notifyOnOk: true } }));
  const subscriptions = [{ user_email: "theirs@example.com" }, { user_email: "ours@example.com" }];
  held().edit({ "evaluation.notification.subscriptions": subscriptions });

  await stack.up(late());

  expect(held().fields.evaluation).toMatchObject({
    notification: { subscriptions: [subscriptions[0]], notify_on_ok: false },
  });
  await stack.expectQuiet(late());
});

test("a threshold that someone turned into a column is put back whole, and goes with a test for null", async () => {
  const stack = await deployed();
  held().edit({ "evaluation.threshold": { column: { name: "allowed" } } });

  await stack.up(late(), { refresh: true });
  expect(_.get(held().fields, "evaluation.threshold")).toEqual({ value: { double_value: 1 } });

  await stack.up(late(evaluating({ comparisonOperator: "IS_NULL", threshold: undefined })));
  expect(held().fields.evaluation).not.toHaveProperty("threshold");
});

test("an alert in the trash is gone, and is made again", async () => {
  const stack = await deployed();
  held().delete();

  await stack.up(late(), { refresh: true });

  expect(_.map(service.alerts.list(), "id")).toEqual([stack.resource("late").id]);
});

test.each([
  [{}, {}],
  [{ purgeOnDelete: true }, { purge: "true" }],
])("with %j a removal asks for %j, and succeeds if the alert is in the trash already", async (args, query) => {
  const { requests } = await (await deployed(args)).destroy();
  expect(_.find(requests, "write")).toMatchObject({ method: "DELETE", status: 200 });
  expect(_.find(requests, "write").query).toEqual(query);

  const stack = await deployed(args);
  held().delete();
  await stack.destroy();
  expect(stack.state).toEqual([]);
});

test("an alert takes grants", async () => {
  const accessControls = [{ groupName: "users", permissionLevel: "CAN_RUN" }];
  await new DirectStack(service).up(async (declare) =>
    declare("Permissions", "late", { objectType: "alertsv2", objectId: (await late()(declare)).id, accessControls }),
  );

  expect(service.grantsOn("alertsv2", held().id).levels).toMatchObject({ users: "CAN_RUN" });
});

test.each([
  [
    'schedule.quartzCronSchedule has five fields, and Quartz needs six, the seconds first. Write "0 30 7 * * ?"',
    { schedule: { ...schedule, quartzCronSchedule: "30 7 * * *" } },
  ],
  ["schedule.timezoneId is not a time zone", { schedule: { ...schedule, timezoneId: "Paris" } }],
  ["evaluation.threshold is required", evaluating({ threshold: undefined })],
  ["evaluation.threshold has no use", evaluating({ comparisonOperator: "IS_NULL" })],
  ["evaluation.threshold needs one of value or column", evaluating({ threshold: {} })],
  ["has doubleValue and boolValue", evaluating({ threshold: { value: { doubleValue: 0, boolValue: false } } })],
  ["needs one of userEmail or destinationId", evaluating({ notification: { subscriptions: [{}] } })],
  ["is that of an earlier parameter", { parameters: [{ name: "a" }, { name: "a" }] }],
  ["runAs needs one of userName or servicePrincipalName", { runAs: {} }],
  ["Give that as queryText", { queryId: "1" }],
])("preview fails with: %s", async (message, args) => {
  const { errors } = await new DirectStack(service).failing.preview(late(args));

  expect(errors).toEqual([expect.stringContaining(message)]);
});

test("a schedule whose years have passed gets a warning", async () => {
  const past = late({ schedule: { ...schedule, quartzCronSchedule: "0 30 7 * * ? 2090" } });
  const year = jest.spyOn(Date.prototype, "getFullYear").mockReturnValue(2091);

  const { warnings } = await new DirectStack(service).preview(past).finally(() => year.mockRestore());

  expect(warnings).toEqual([expect.stringContaining("never fires")]);
});
