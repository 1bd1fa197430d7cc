import { Limiter } from "../../src/api/limiter";
import { instantClock } from "./setting";

/** When each call starts, in the order of their starts. */
async function starts(rate, calls, prepare = () => {}) {
  const clock = instantClock();
  const [start, limiter, started] = [clock.now(), new Limiter(clock, rate), []];
  prepare(limiter);
  await Promise.all(
    calls.map((call) => limiter.turn(call).then(() => started.push(`${call.name}@${clock.now() - start}`))),
  );
  return started.join(" ");
}

const named = (letters) => [...letters].map((name) => ({ name }));

test("no window holds more calls than the rate", async () => {
  expect(await starts({ calls: 2, perSeconds: 1 }, named("abcde"))).toBe("a@0 b@0 c@1000 d@1000 e@2000");
});

test("a rate below one call spreads the calls out", async () => {
  expect(await starts({ calls: 0.5, perSeconds: 1 }, named("abc"))).toBe("a@0 b@2000 c@4000");
});

test("an urgent call goes ahead of those that wait", async () => {
  const calls = [...named("ab"), { name: "poll", urgent: true }];
  expect(await starts({ calls: 1, perSeconds: 1 }, calls)).toBe("a@0 poll@1000 b@2000");
});

test("a pause holds every call back", async () => {
  expect(await starts({ calls: 9, perSeconds: 1 }, named("ab"), (limiter) => limiter.pause(7000))).toBe(
    "a@7000 b@7000",
  );
});
