import { capacityDue, compileSchedule } from "../../../../src/resources/spot/schedule/compile";
import { describeSchedule } from "../../../../src/resources/spot/schedule/describe";
import { faultsInSchedule } from "../../../../src/resources/spot/schedule/schedule";
import { parseDays, parseTime } from "../../../../src/resources/spot/schedule/wording";

const DAY = { minimum: 2, target: 2, maximum: 4 };
const OFF = { minimum: 0, target: 0, maximum: 0 };
const office = (window = {}, timeZone = "Europe/Berlin", ...more) => ({
  timeZone,
  windows: [window, ...more].map((each) => ({ days: "Mon-Fri", from: "07:00", to: "20:00", capacity: DAY, ...each })),
  otherwise: OFF,
});
const compiled = (schedule) =>
  compileSchedule(schedule).map(
    (task) => `${task.cronExpression} -> ${task.scaleMinCapacity}/${task.scaleTargetCapacity}/${task.scaleMaxCapacity}`,
  );

describe("compiling", () => {
  test("opens early and closes late in the months in which Berlin changes its clocks", () => {
    expect(compiled(office())).toEqual([
      "0 5 * 3-10 1-5 -> 2/2/4",
      "0 6 * 1-2 1-5 -> 2/2/4",
      "0 6 * 11-12 1-5 -> 2/2/4",
      "0 18 * 4-9 1-5 -> 0/0/0",
      "0 19 * 1-3 1-5 -> 0/0/0",
      "0 19 * 10-12 1-5 -> 0/0/0",
    ]);
  });

  test("needs one task for each edge in a half-hour zone with one offset", () => {
    expect(compiled(office({}, "Asia/Kolkata"))).toEqual(["30 1 * * 1-5 -> 2/2/4", "30 14 * * 1-5 -> 0/0/0"]);
  });

  test("shifts the weekdays with the hours, and spares Sydney the months in which only a Sunday can differ", () => {
    expect(compiled(office({}, "Australia/Sydney"))).toEqual([
      "0 9 * 1-3 1-5 -> 0/0/0",
      "0 9 * 11-12 1-5 -> 0/0/0",
      "0 10 * 4-10 1-5 -> 0/0/0",
      "0 20 * 1-4 0-4 -> 2/2/4",
      "0 20 * 10-12 0-4 -> 2/2/4",
      "0 21 * 5-9 0-4 -> 2/2/4",
    ]);
  });

  test("closes a window that crosses midnight on the next day", () => {
    expect(compiled(office({ days: "Fri", from: "22:00", to: "6:00" }, "UTC"))).toEqual([
      "0 6 * * 6 -> 0/0/0",
      "0 22 * * 5 -> 2/2/4",
    ]);
  });

  test("joins whole days that touch", () => {
    expect(compiled(office({ days: "Fri-Mon", from: "00:00", to: "24:00" }, "UTC"))).toEqual([
      "0 0 * * 2 -> 0/0/0",
      "0 0 * * 5 -> 2/2/4",
    ]);
  });

  test("adds a task at 00:00 where an edge moves back across UTC midnight at a month's end", () => {
    expect(compiled(office({ days: "daily", from: "01:30", to: "09:00" }))).toContain("0 0 * 3 * -> 2/2/4");
  });

  test("gives no task for a capacity that never changes", () => {
    expect(compiled(office({ days: "daily", from: "0:00", to: "midnight" }))).toEqual([]);
  });

  test("gives the same tasks on any day", async () => {
    const on = async (date) => {
      jest.useFakeTimers({ now: new Date(date) }).resetModules();
      const fresh = await import("../../../../src/resources/spot/schedule/compile");
      return fresh.compileSchedule(office());
    };
    const [winter, summer] = [await on("2027-01-10"), await on("2034-07-01")];
    jest.useRealTimers();
    expect(summer).toEqual(winter);
  });

  test.each([
    ["2027-01-11T05:59:59Z", OFF],
    ["2027-01-11T06:00:00Z", DAY],
    ["2027-07-12T18:00:00Z", OFF],
    ["2027-07-10T12:00:00Z", OFF],
  ])("knows what is due at %s", (time, capacity) => {
    expect(capacityDue(office(), Date.parse(time))).toEqual(capacity);
  });
});

describe("days and times as people type them", () => {
  test.each([
    [["Mon-Fri", "mon-fri", "MON - FRI", "Monday to Friday", "Mo–Fr", "weekdays", "Mon..Fri"], "12345"],
    [["Monday", "mondays", " Mon. "], "1"],
    [[["Sat", "Sun"], "Sat,Sun", "Sat & Sun", "saturday and sunday", "Sat/Sun", "weekend", "Sat-Sun"], "06"],
    [["Fri-Mon", ["Fri-Sat", "Sun", "Mon", "Mon"]], "0156"],
    [["Tues, Weds, Thurs", "tue thru thu"], "234"],
    [["daily", "Every day", "Mon-Sun"], "0123456"],
  ])("reads %j", (spellings, days) => {
    for (const words of spellings) expect(parseDays(words)?.join("")).toBe(days);
  });

  test.each(["", "1-5", "T", "S", "Mon-", "Mon-Wed-Fri", "Montag", "month", "constructor"])(
    "refuses the days %j",
    (words) => {
      expect(parseDays(words)).toBeUndefined();
    },
  );

  test.each([
    [["7:00", "07:00", "07:00:00", "7.00", "7am", "7:00 AM", " 7 a.m. "], 420],
    [["19:30", "7:30pm"], 1170],
    [["0:00", "12am", "midnight"], 0],
    [["12:00", "12pm", "Noon"], 720],
    [["24:00"], 1440],
  ])("reads %j", (spellings, minute) => {
    for (const words of spellings) expect(parseTime(words)).toBe(minute);
  });

  test.each(["", "7", "700", "7:5", "7:60", "24:01", "25:00", "13pm", "0am", "07:00:30", "07:00Z"])(
    "refuses the time %j",
    (words) => expect(parseTime(words)).toBeUndefined(),
  );
});

describe("a faulty schedule", () => {
  test.each([
    [office({}, "Europe/Berln"), 'timeZone is not a known time zone. Did you mean "Europe/Berlin"?'],
    [office({}, "New York"), 'Did you mean "America/New_York"?'],
    [office({}, "Mars/Olympus_Mons"), "timeZone is not a known time zone. Give its IANA name"],
    [office({}, "BST"), "timeZone is an abbreviation"],
    [office({}, "Africa/Casablanca"), "timeZone changes its clocks in different months from year to year"],
    [office({ days: "Mon-Fry" }), "windows[0].days must name days"],
    [office({ days: [1, 2] }), "windows[0].days[0] must be text"],
    [office({ days: [] }), "windows[0].days must name days"],
    [office({ from: 7 }), "windows[0].from must be a time of day"],
    [office({ to: "25:00" }), "windows[0].to must be a time of day"],
    [office({ to: "7:00" }), "windows[0] closes as it opens"],
    [office({ capacity: { ...DAY, minimum: 3 } }), "windows[0].capacity.minimum is above target"],
    [{ ...office(), otherwise: { ...OFF, target: 1 } }, "otherwise.target is above maximum"],
    [office({}, "UTC", { days: "Fri", from: "19:00", to: "23:00" }), "windows[1] overlaps windows[0] from Fri 19:00"],
    [office({}, "UTC", { days: "Sun", from: "22:00", to: "8:00" }), "windows[1] overlaps windows[0] from Mon 07:00"],
    [office({}, "UTC", ...Array(100).fill({})), "windows must have at most 100 entries"],
  ])("is refused, naming the place (%#)", (schedule, fault) => {
    expect(faultsInSchedule(schedule)[0]).toContain(fault);
  });

  test("is not one whose windows merely touch", () => {
    expect(faultsInSchedule(office({}, "europe/berlin", { from: "20:00", to: "07:00" }))).toEqual([]);
  });
});

describe("describeSchedule", () => {
  test("charts the week, and counts its instance-hours against always-on", () => {
    const saturday = { days: "Sat", from: "9:00", to: "13:15", capacity: { minimum: 0, target: 1, maximum: 1 } };
    expect(describeSchedule(office({}, "Europe/Berlin", saturday)).split("\n")).toEqual([
      "Capacity in Europe/Berlin time",
      "     00:00 03:00 06:00 09:00 12:00 15:00 18:00 21:00",
      ...["Mon", "Tue", "Wed", "Thu", "Fri"].map((day) => `${day}  ··············██████████████████████████········`),
      "Sat  ··················▄▄▄▄▄▄▄▄▄·····················",
      "Sun  ················································",
      "     █ 2/2/4   ▄ 0/1/1   · 0/0/0   (minimum/target/maximum)",
      "134.3 instance-hours a week, against 336 always on: 60% less.",
      "Clocks can change in March and October: then capacity covers both offsets.",
    ]);
  });

  test("copes with a week in which nothing runs", () => {
    expect(describeSchedule(office({ capacity: OFF }, "UTC"))).toMatch(
      /0 instance-hours a week, against 0 always on: 0% less\.$/,
    );
  });

  test("refuses a faulty schedule as preview would", () => {
    expect(() => describeSchedule(office({ to: "soon" }))).toThrow("windows[0].to must be a time of day");
  });
});
