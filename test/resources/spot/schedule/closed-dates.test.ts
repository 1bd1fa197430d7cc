import _ from "lodash";
import { capacityDue, compileSchedule } from "../../../../src/resources/spot/schedule/compile";
import { formatDates, parseDates } from "../../../../src/resources/spot/schedule/dates";
import { describeSchedule } from "../../../../src/resources/spot/schedule/describe";
import { faultsInSchedule } from "../../../../src/resources/spot/schedule/schedule";
import { DAY, OFF, officeHours } from "../../../providers/spot/groups.js";

const closed = (closedOn, window = {}, more = {}) => ({ ...officeHours(window), closedOn, ...more });
const oneOffs = (schedule) =>
  _.filter(compileSchedule(schedule), "startTime").map((task) => `${task.startTime} -> ${task.scaleTargetCapacity}`);
const NIGHTS = { from: "22:00", to: "06:00" };
const WHOLE_DAYS = { from: "00:00", to: "24:00" };

describe("the tasks of closed dates", () => {
  test("undo each opening a minute later, and leave the crons as they are", () => {
    const schedule = closed(["2030-12-27..2030-12-30", "2030-05-01"]);
    expect(oneOffs(schedule)).toEqual([
      "2030-05-01T05:01:00Z -> 0",
      "2030-12-27T06:01:00Z -> 0",
      "2030-12-30T06:01:00Z -> 0",
    ]);
    expect(compileSchedule(schedule).slice(0, -3)).toEqual(compileSchedule(officeHours()));
  });

  test("are none for a day with no window", () => {
    expect(oneOffs(closed(["2030-12-28"]))).toEqual([]);
  });

  test("cut a night's window at both midnights", () => {
    expect(oneOffs(closed(["2030-12-25"], NIGHTS))).toEqual([
      "2030-12-24T23:00:00Z -> 0",
      "2030-12-25T21:01:00Z -> 0",
      "2030-12-25T23:00:00Z -> 2",
    ]);
  });

  test("follow the early cron of a month in which the clocks change", () => {
    expect(oneOffs(closed(["2030-03-08"]))).toEqual(["2030-03-08T05:01:00Z -> 0"]);
  });

  test("do not wake a group after a closed Friday for the hour that only the other offset asks for", () => {
    expect(oneOffs(closed(["2030-10-04"], WHOLE_DAYS))).toEqual(["2030-10-03T22:00:00Z -> 0"]);
  });

  test("cover the 23 and 25 hours of the days on which the clocks change", () => {
    expect(oneOffs(closed(["2030-03-31", "2030-10-27"], { days: "daily", ...WHOLE_DAYS }))).toEqual([
      "2030-03-30T23:00:00Z -> 0",
      "2030-03-31T22:00:00Z -> 2",
      "2030-10-26T22:00:00Z -> 0",
      "2030-10-27T23:00:00Z -> 2",
    ]);
  });

  test("are the same for dates that repeat, overlap or touch", () => {
    const pieces = ["2030-12-26", "2030-12-24..2030-12-25", "2030-12-25", "2030-12-24"];
    expect(oneOffs(closed(pieces, NIGHTS))).toEqual(oneOffs(closed(["2030-12-24..2030-12-26"], NIGHTS)));
  });

  test("never share a minute with a cron, nor close the next day", () => {
    expect(oneOffs(closed(["2030-12-25"], { from: "07:00", to: "07:01" }))).toEqual([]);
    expect(oneOffs(closed(["2030-12-23"], { from: "23:59", to: "06:00" }))).toEqual(["2030-12-23T23:00:00Z -> 2"]);
  });

  test("raise a group whose window is below otherwise", () => {
    expect(oneOffs(closed(["2030-12-25"], { capacity: OFF }, { otherwise: DAY }))).toEqual([
      "2030-12-25T06:01:00Z -> 2",
    ]);
  });
});

test.each([
  ["2032-02-28T23:59:00+01:00", DAY],
  ["2032-02-29T00:00:00+01:00", OFF],
  ["2032-02-29T22:00:30+01:00", OFF],
  ["2032-03-01T00:00:00+01:00", DAY],
  ["2036-02-29T23:00:00+01:00", DAY],
])("what is due at %s honours a closed leap day", (time, capacity) => {
  expect(capacityDue(closed(["2032-02-29"], { days: "daily", ...NIGHTS }), Date.parse(time))).toEqual(capacity);
});

describe("dates as people type them", () => {
  test.each([
    ...["2030-12-05", " 2030-12-5 ", "2030/12/05", "2030.12.05", "5 December 2030", "5th Dec 2030", "05-DEC-2030"],
    ...["Dec 5, 2030", "December 5th 2030", "Dec. 5 2030", "2030-12-05..2030-12-05"],
  ])("reads %j", (words) => {
    expect(formatDates(parseDates(words))).toBe("Thu 2030-12-05");
  });

  test.each([
    ...["..", " .. ", "...", " - ", "–", " to ", " through ", "/"].map((joint) => `2030-12-24${joint}2031-01-01`),
    "24 Dec 2030 to Jan 1, 2031",
    { from: "2030-12-24", to: "1 January 2031" },
  ])("reads %j", (entry) => {
    expect(formatDates(parseDates(entry))).toBe("Tue 2030-12-24 to Wed 2031-01-01");
  });

  const DATES = 'must be a date in text, as in "2030-12-25", or a range, as in "2030-12-24..2031-01-01".';
  const NO_YEAR = 'has a date with no year, and dates do not repeat. List it for each year, as in "2030-12-25".';
  const EITHER = 'could be read with the day or the month first. Start with the year, as in "2030-12-25".';

  test.each([
    ["01/02/2030", EITHER],
    ["24.12.30", EITHER],
    ["12-25", NO_YEAR],
    ["25 December", NO_YEAR],
    ["Dec 24 - Dec 26, 2030", NO_YEAR],
    ["2030-02-29", "is not in the calendar: in that year, its month has 28 days. Correct it."],
    ["2030-25-12", 'has no such month. Write the year, the month and the day, as in "2030-12-25".'],
    ["0030-12-25", "must be in the years 2000 to 2099."],
    ["2030-12-25T00:00:00.000Z", 'has a time of day, but only whole days can be closed. Write it as "2030-12-25".'],
    ["2030-12-24..2030-01-01", "ends before it begins. Put the earlier date first, and check the years."],
    ...["", "Christmas", "2030-12", "2030-12-24..", "2030-12-24..26", "2030-12-24, 2030-12-25"].map((w) => [w, DATES]),
    ["2030-12-24..2030-12-25..2030-12-26", DATES],
    [20301225, DATES],
    [["2030-12-24", "2030-12-26"], DATES],
  ])("refuses %j", (entry, fault) => {
    expect(faultsInSchedule(closed(["2030-01-01", entry]))).toEqual([`closedOn[1] ${fault}`]);
  });

  test.each([
    [[new Date(0)], 'closedOn[0].from must be a date in text, as in "2030-12-25".'],
    [[{ from: "2030-12-24" }], 'closedOn[0].to must be a date in text, as in "2030-12-25".'],
    ["2030-12-25", "closedOn must be a list"],
    [["2030-12-24..2040-12-26"], "closedOn has more than 1000 days. Check the years of its ranges"],
  ])("refuses the list %j", (closedOn, fault) => {
    expect(faultsInSchedule(closed(closedOn))[0]).toContain(fault);
  });
});

test("the chart lists closed dates in order", () => {
  const chart = describeSchedule(closed(["2030-12-25..2031-01-01", "3 Oct 2030", "2030-12-24"]));
  expect(chart.split("\n")).toEqual([
    ...describeSchedule(officeHours()).split("\n"),
    "Closed at 0/0/0, but for one minute each time a window opens:",
    "     Thu 2030-10-03",
    "     Tue 2030-12-24 to Wed 2031-01-01",
  ]);
  expect(describeSchedule(closed([]))).toBe(describeSchedule(officeHours()));
});
