import { CronExpressionParser } from "cron-parser";
import fc from "fast-check";
import _ from "lodash";
import { capacityDue, compileSchedule } from "../../../../src/resources/spot/schedule/compile";
import { faultsInSchedule } from "../../../../src/resources/spot/schedule/schedule";

// The judge shares nothing with the compiler: cron-parser reads the tasks, and Intl reads the local clock.
// Every edge and every offset is a multiple of 15 minutes, so a look at each quarter of an hour sees all there is, but for
// the one-off tasks that follow a cron by a minute.
const STEP = 15;
const PER_DAY = (24 * 60) / STEP;
const PER_WEEK = 7 * PER_DAY;
const FIRST_YEAR = 2027;
const START = Date.UTC(FIRST_YEAR, 0, 1);
const DAYS = _.range(START, Date.UTC(FIRST_YEAR + 4, 0, 1), 86_400_000).map((time) => new Date(time));
const NAMES = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
const NUMBERS = ["minimum", "target", "maximum"];
const timeOf = (step) => START + step * STEP * 60_000;
const utcSlotOf = (step) => (DAYS[0].getUTCDay() * PER_DAY + step) % PER_WEEK;

const HARD_ZONES = [
  ...["Europe/Berlin", "Europe/Dublin", "America/New_York", "America/Los_Angeles", "America/St_Johns"],
  ...["Australia/Sydney", "Australia/Adelaide", "Australia/Lord_Howe", "Pacific/Auckland", "Pacific/Chatham"],
  ...["America/Santiago", "Africa/Cairo", "Asia/Jerusalem", "America/Nuuk", "America/Havana", "Antarctica/Troll"],
  ...["Asia/Kolkata", "Asia/Kathmandu", "Pacific/Kiritimati", "Pacific/Pago_Pago", "UTC"],
];
const WANDERING = ["Africa/Casablanca", "Africa/El_Aaiun", "Asia/Gaza", "Asia/Hebron"];

/** For each step of the four years, by how many steps the local clock is ahead of UTC, modulo a week. */
const leadsOf = _.memoize((timeZone) => {
  const clock = new Intl.DateTimeFormat("en-GB", { timeZone, weekday: "short", hour: "2-digit", minute: "2-digit" });
  const leadAt = (step) => {
    const [day, hour, minute] = clock.format(timeOf(step)).split(/\W+/);
    return (NAMES.indexOf(day) * PER_DAY + (hour * 60 + +minute) / STEP - utcSlotOf(step) + PER_WEEK) % PER_WEEK;
  };
  const daily = _.range(DAYS.length + 1).map((day) => leadAt(day * PER_DAY));
  return DAYS.flatMap((_date, day) =>
    _.times(PER_DAY, (step) => (daily[day] === daily[day + 1] ? daily[day] : leadAt(day * PER_DAY + step))),
  );
});

/** The UTC months in which the zone is at two offsets in some year, with those offsets. */
const twoSidedMonths = _.memoize((timeZone) => {
  const clock = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  const offsetAt = (time) => clock.format(time).split("GMT")[1];
  const years = _.range(FIRST_YEAR, FIRST_YEAR + 12);
  return _.range(12).filter((month) =>
    years.some((year) => offsetAt(Date.UTC(year, month)) !== offsetAt(Date.UTC(year, month + 1) - 1)),
  );
});

/** What the tasks set at each step at which one fires. */
function firingsOf(tasks) {
  const firings = new Map();
  for (const { cronExpression, scaleMinCapacity, scaleTargetCapacity, scaleMaxCapacity } of tasks) {
    expect(cronExpression).toMatch(/^\d+ \d+ \* (\*|\d+(-\d+)?) (\*|[0-6](-[0-6])?)$/);
    const { minute, hour, month, dayOfWeek } = CronExpressionParser.parse(cronExpression, { tz: "UTC" }).fields;
    DAYS.forEach((date, day) => {
      if (!month.values.includes(date.getUTCMonth() + 1) || !dayOfWeek.values.includes(date.getUTCDay())) return;
      const step = day * PER_DAY + (hour.values[0] * 60 + minute.values[0]) / STEP;
      if (firings.has(step) || !Number.isInteger(step))
        throw new Error(`${cronExpression} clashes, or is off the grid.`);
      firings.set(step, { minimum: scaleMinCapacity, target: scaleTargetCapacity, maximum: scaleMaxCapacity });
    });
  }
  return firings;
}

/** What the one-off tasks set, by their time. */
function oneOffsOf(tasks) {
  const entries = tasks.map(({ startTime, scaleMinCapacity, scaleTargetCapacity, scaleMaxCapacity }) => [
    Date.parse(startTime),
    { minimum: scaleMinCapacity, target: scaleTargetCapacity, maximum: scaleMaxCapacity },
  ]);
  expect(_.uniqBy(entries, 0)).toHaveLength(entries.length);
  expect(entries.filter(([time]) => ![0, 60_000].includes(time % (STEP * 60_000)))).toEqual([]);
  return new Map(entries);
}

const dayOf = (date) => (Date.parse(date) - START) / 86_400_000;

/** Days of the first three years on which something turns: the clocks, a month, a year or a leap day. */
const turningDaysOf = _.memoize((timeZone) => {
  const leads = leadsOf(timeZone);
  const changes = _.range(3, 1090).filter((day) => leads[day * PER_DAY] !== leads[(day + 1) * PER_DAY]);
  return [...changes, ...["2028-02-29", "2027-12-31", "2027-03-01", "2028-10-31", "2029-04-01"].map(dayOf)];
});

/** Closed ranges, most of which begin or end near a turning day. */
const closures = fc.array(
  fc.record({
    pick: fc.nat(1080),
    shift: fc.option(fc.integer({ min: -2, max: 2 })),
    length: fc.oneof(fc.constant(1), fc.integer({ min: 1, max: 9 })),
  }),
  { maxLength: 5 },
);

function closedDaysOf(timeZone, picks) {
  const turning = turningDaysOf(timeZone);
  return picks.map(({ pick, shift, length }) => {
    const first = shift === null ? pick + 3 : turning[pick % turning.length] + shift;
    return _.range(first, first + length);
  });
}

const capacities = fc.tuple(fc.nat(4), fc.nat(4), fc.nat(4)).map((numbers) => _.zipObject(NUMBERS, _.sortBy(numbers)));
const windows = fc.record({
  days: fc.subarray(_.range(7), { minLength: 1 }),
  from: fc.nat(PER_DAY - 1),
  length: fc.oneof(fc.integer({ min: 1, max: 8 }), fc.integer({ min: 1, max: PER_DAY - 1 })),
  capacity: capacities,
});

/** The schedule of those windows that fit beside the ones before them, and the window open at each local slot. */
function build(timeZone, candidates, otherwise) {
  const open = Array(PER_WEEK).fill(undefined);
  const clock = (slot) =>
    `${Math.floor(((slot % PER_DAY) * STEP) / 60)}:${_.padStart(`${(slot * STEP) % 60}`, 2, "0")}`;
  const kept = candidates.filter((window) => {
    const slots = window.days.flatMap((day) =>
      _.times(window.length, (n) => (day * PER_DAY + window.from + n) % PER_WEEK),
    );
    if (slots.some((slot) => open[slot])) return false;
    for (const slot of slots) open[slot] = window;
    return true;
  });
  const written = kept.map(({ days, from, length, capacity }) => ({
    days: days.map((day) => NAMES[day]),
    from: clock(from),
    to: clock(from + length),
    capacity,
  }));
  return { schedule: { timeZone, windows: written, otherwise }, kept, open };
}

function judge(timeZone, candidates, otherwise, closedDays = []) {
  const { schedule: weekly, kept, open } = build(timeZone, candidates, otherwise);
  const dateOf = (day) => DAYS[day].toISOString().slice(0, 10);
  const schedule = { ...weekly, closedOn: closedDays.map((days) => `${dateOf(days[0])}..${dateOf(days.at(-1))}`) };
  expect(faultsInSchedule(schedule)).toEqual([]);
  const [crons, others] = _.partition(compileSchedule(schedule), "cronExpression");
  expect(crons).toEqual(compileSchedule(weekly));
  const [firings, oneOffs] = [firingsOf(crons), oneOffsOf(others)];
  const closed = new Set(closedDays.flat());
  const localDayAt = (step) => Math.floor((step + leads[step] - (leads[step] > PER_WEEK / 2 ? PER_WEEK : 0)) / PER_DAY);
  const leads = leadsOf(timeZone);
  const offsets = _.uniq(leads);
  const shift = Math.min(...[1, -1].map((sign) => (sign * (offsets[0] - offsets.at(-1)) + PER_WEEK) % PER_WEEK));
  const months = twoSidedMonths(timeZone);
  const askedAt = (step, lead) => open[(utcSlotOf(step) + lead) % PER_WEEK]?.capacity ?? otherwise;
  const fail = (step, what) => {
    throw new Error(`${what} at ${new Date(timeOf(step)).toISOString()} under ${JSON.stringify(schedule)}`);
  };

  let running = capacityDue(schedule, START);
  const excess = Object.fromEntries(NUMBERS.map((number) => [number, new Uint8Array(leads.length)]));
  for (let step = 0; step < leads.length; step++) {
    const [oneOff, minuteLater] = [oneOffs.get(timeOf(step)), oneOffs.get(timeOf(step) + 60_000)];
    if (oneOff && firings.has(step)) fail(step, "Two tasks share a minute");
    const atFirst = firings.get(step) ?? oneOff ?? running;
    running = minuteLater ?? atFirst;
    const isSampled = step % 997 === 0 || oneOff || minuteLater;
    if (isSampled && !_.isEqual(capacityDue(schedule, timeOf(step)), running)) fail(step, "Another is due");
    if (closed.has(localDayAt(step))) {
      if (!_.isEqual(running, otherwise)) fail(step, "A closed day is open for more than a minute");
      if (!_.isEqual(atFirst, otherwise) && !firings.has(step)) fail(step, "A closed day is open with no cron");
      continue;
    }
    const asked = askedAt(step, leads[step]);
    for (const number of NUMBERS) {
      if (Math.min(atFirst[number], running[number]) < asked[number]) fail(step, `The ${number} is too low`);
      if (running[number] === asked[number]) continue;
      if (!months.includes(new Date(timeOf(step)).getUTCMonth())) fail(step, `The ${number} is high in a plain month`);
      if (!offsets.some((lead) => askedAt(step, lead)[number] === running[number])) fail(step, "No offset asks for it");
      excess[number][step] = 1;
    }
  }

  // In any week at one offset, each opening of a window costs one clock shift at most.
  const allowance = shift * _.sumBy(kept, ({ days }) => days.length);
  for (let step = 0; step + PER_WEEK <= leads.length; step += PER_DAY) {
    if (leads[step] !== leads[step + PER_WEEK - 1]) continue;
    for (const number of NUMBERS) {
      if (_.sum(excess[number].subarray(step, step + PER_WEEK)) > allowance)
        fail(step, `Too much ${number} in the week`);
    }
  }
}

const holdsIn = (zones, numRuns) =>
  fc.assert(
    fc.property(
      zones,
      fc.array(windows, { minLength: 1, maxLength: 4 }),
      capacities,
      closures,
      (zone, some, otherwise, picks) => judge(zone, some, otherwise, closedDaysOf(zone, picks)),
    ),
    { seed: 2027, numRuns, endOnFailure: true },
  );

describe("for four years, capacity is never below the schedule, and above it only as the law allows", () => {
  test("in zones with awkward offsets and changes", () => {
    holdsIn(fc.constantFrom(...HARD_ZONES), 120);
  });

  test("in any zone", () => {
    holdsIn(fc.constantFrom(..._.difference(Intl.supportedValuesOf("timeZone"), WANDERING)), 30);
  });

  test.each(["Europe/Berlin", "Australia/Sydney", "America/New_York"])(
    "for an edge on either side of UTC midnight in %s",
    (zone) => {
      const [low, high] = [0, 3].map((size) => ({ minimum: size, target: size, maximum: size }));
      for (const lead of _.uniq(leadsOf(zone))) {
        for (const from of [lead - 2, lead, lead + 2].map((slot) => (slot + PER_WEEK) % PER_DAY)) {
          judge(zone, [{ days: _.range(7), from, length: 32, capacity: high }], low);
          judge(zone, [{ days: _.range(7), from, length: 32, capacity: low }], high);
        }
      }
    },
  );

  test.each(["America/Santiago", "America/Havana", "America/Nuuk", "Africa/Cairo", "Pacific/Chatham", "Europe/Berlin"])(
    "for closed days that begin or end as the clocks change in %s",
    (zone) => {
      const [low, high] = [0, 3].map((size) => ({ minimum: size, target: size, maximum: size }));
      const shapes = [
        { days: _.range(7), from: PER_DAY - 8, length: 32 },
        { days: [0, 5], from: 0, length: PER_DAY },
        { days: [6], from: 0, length: PER_DAY },
      ];
      for (const shift of [-1, 0, 1]) {
        const closedDays = turningDaysOf(zone).map((day) => [day + shift]);
        for (const shape of shapes) judge(zone, [{ ...shape, capacity: high }], low, closedDays);
      }
    },
  );
});
