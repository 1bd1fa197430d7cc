import { isTimeZone, quartzFault } from "../../../src/resources/jobs/quartz.js";

test.each([
  ["30 2 * * *", "0 30 2 * * ?"],
  ["*/15 * 1,15 * *", "0 */15 * 1,15 * ?"],
  ["0 7 * * 1-5", "0 0 7 ? * MON-FRI"],
  ["0 7 * * 0", "0 0 7 ? * SUN"],
  ["0 7 * * 6,7", "0 0 7 ? * SAT,SUN"],
  ["0 7 * * 5-7", "0 0 7 ? * FRI,SAT,SUN"],
  ["0 7 * * 1-5/2", "0 0 7 ? * MON,WED,FRI"],
  ["0 7 * * 5#2", "0 0 7 ? * FRI#2"],
  ["0 7 * JAN MON", "0 0 7 ? JAN MON"],
  ["0 7 ? * 2", "0 0 7 ? * 2"],
  ["0 30 2 * * *", "0 30 2 * * ?"],
  ["0 30 2 ? * ?", "0 30 2 * * ?"],
  ["0 30 2 * * MON 2030", "0 30 2 ? * MON 2030"],
])("%s is corrected to %s", (given, corrected) => {
  expect(quartzFault(given)).toContain(`Write "${corrected}".`);
  expect(quartzFault(corrected)).toBeUndefined();
});

test.each([
  ["0 7 1 * 1", "Add them, and note that Quartz takes a day of the month or a day of the week"],
  ["@daily", "must have six fields"],
  ["0 0 24 * * ?", "must have its hour from 0 to 23."],
  ["0 0 7 ? * 0", "must have its day of the week from 1 to 7."],
])("%s is refused", (given, message) => {
  expect(quartzFault(given)).toContain(message);
});

test.each(["0 0/45 * * * ?", "0 15 10 L-2 * ?", "0 15 10 15W * ?", "0 15 10 ? * 6L", "0 15 10 ? * 6#3 2030-2035"])(
  "%s is taken",
  (expression) => expect(quartzFault(expression)).toBeUndefined(),
);

test.each([
  "0 0 0 30 2 ?",
  "0 0 0 30,31 FEB ?",
  "0 0 0 31 4,6,SEP-SEP,11 ?",
  "0 0 0 31 2-6/2 ?",
  "0 0 0 L-30 2 ?",
  "0 0 0 29 2 ? 2097-2099",
  "0 0 0 ? 2 MON#5 2099",
  "0 0 0 ? * 2#6",
  "0 0 0 1 1 ? 2020",
])("%s never fires", (expression) => expect(quartzFault(expression)).toContain("never fires"));

test.each([
  "0 0 0 29 2 ?",
  "0 0 0 31 2,3 ?",
  "0 0 0 31 NOV-FEB ?",
  "0 0 0 30-2 2 ?",
  "0 0 0 31 4/2 ?",
  "0 0 0 LW 2 ?",
  "0 0 0 ? 2 mon#5",
  "0 0 0 1 1 ? 2099",
  "0 0 0 1 1 ? 2020/10",
])("%s fires some day", (expression) => expect(quartzFault(expression)).toBeUndefined());

test("a time zone is a name or an offset", () => {
  expect(["UTC", "US/Pacific", "GMT+02:00", "Paris"].map(isTimeZone)).toEqual([true, true, true, false]);
});
