// The law of IpAccess, on any lists and any changes between them: no write shuts out the deployer.
import fc from "fast-check";
import _ from "lodash";
import type { Emulator } from "../../../src/emulator/index.js";
import { DirectStack, type Program } from "../../direct/index.js";
import { add, DEPLOYER, held, ipAccess, type List, OFFICE, PLACES, sorted, STRANGER, TEMPORARY } from "./setting.js";

const WITH_DEPLOYER = [DEPLOYER, "203.0.113.0/24"];
const WITHOUT_DEPLOYER = [OFFICE, STRANGER, "203.0.113.128/25"];

const addresses = (deployerWeight: number) =>
  fc.uniqueArray(
    fc.oneof(
      { arbitrary: fc.constantFrom(...WITH_DEPLOYER), weight: deployerWeight },
      { arbitrary: fc.constantFrom(...WITHOUT_DEPLOYER), weight: 10 },
    ),
    { minLength: 1, maxLength: 2 },
  );

function lists(...labels: string[]) {
  const label = fc.constantFrom(...labels);
  const allow = fc.record({ label, listType: fc.constant("ALLOW"), ipAddresses: addresses(6) });
  const block = fc.record({ label, listType: fc.constant("BLOCK"), ipAddresses: addresses(1) });
  return fc.uniqueArray(fc.oneof(allow, allow, block), { selector: (list) => list.label, maxLength: labels.length });
}

const deploy = fc.record({
  /** `undefined` takes the resource out of the program. */
  args: fc.option(
    fc.record({ enabled: fc.constantFrom(true, true, true, false, undefined), lists: lists("a", "b", "c", "d") }),
    { nil: undefined },
  ),
  /** A first attempt fails at this write: once, or for good as if it were killed. */
  trouble: fc.option(fc.record({ at: fc.nat(6), kind: fc.constantFrom("kill", "refusal", "lostAnswer") }), {
    nil: undefined,
    freq: 2,
  }),
});

const scenario = fc.record({
  place: fc.nat(PLACES.length - 1),
  isGuardAsleep: fc.boolean(),
  startsOn: fc.boolean(),
  others: lists("their-x", "their-y"),
  deploys: fc.array(deploy, { minLength: 2, maxLength: 4 }),
});

type Scenario = typeof scenario extends fc.Arbitrary<infer Value> ? Value : never;

/** The documented rule, worked out apart from the emulator and the library. */
function letsDeployerIn(all: readonly List[]): boolean {
  const holds = ({ ipAddresses }: List) => _.intersection(ipAddresses, WITH_DEPLOYER).length > 0;
  const [allows, blocks] = _.partition(all, { listType: "ALLOW" });
  return !blocks.some(holds) && (allows.length === 0 || allows.some(holds));
}

async function play(service: Emulator, { place, isGuardAsleep, startsOn, others, deploys }: Scenario, tally: Tally) {
  service.reset();
  service.switches.ipGuardSleepsWhileOff = isGuardAsleep;
  const { env, at, listsOf } = PLACES[place];
  const handle = listsOf(service);
  for (const list of others) add(handle, list);
  if (startsOn && letsDeployerIn(others)) handle.setSwitch(true);
  const stack = new DirectStack(service, { env: env(service) });
  const theirs = () => held(handle).lists.filter(({ label }) => label.startsWith("their"));

  /** Every write is followed by another call or by the end, and the emulator refuses a call of someone who is shut out. */
  async function up(program: Program) {
    const result = await stack.trying.up(program);
    service.clearFaults();
    expect(_.filter(result.requests, { status: 403 })).toEqual([]);
    expect(handle.admits()).toBe(true);
    expect(theirs()).toEqual(sorted(others));
    return result;
  }

  for (const { args, trouble } of deploys) {
    const program = args ? ipAccess({ ...at(service), ...args }) : async () => undefined;
    if (trouble) {
      const state = _.cloneDeep(stack.state);
      const fault = trouble.kind === "lostAnswer" ? "lostAnswer" : { status: 400 };
      service.inject({
        path: /./,
        write: true,
        skip: trouble.at,
        times: trouble.kind === "kill" ? Infinity : 1,
        fault,
      });
      const { errors } = await up(program);
      if (_.some(held(handle).lists, { label: TEMPORARY })) expect(errors.join()).toContain(TEMPORARY);
      if (trouble.kind === "kill" && errors.length > 0) stack.state.splice(0, Infinity, ...state);
      tally.troubled += errors.length;
    }

    const before = held(handle);
    const { errors } = await up(program);
    const after = held(handle);
    expect(_.map(after.lists, "label")).not.toContain(TEMPORARY);
    tally[errors.length > 0 ? "refused" : "deployed"]++;
    if (errors.length === 0) {
      expect(after.lists).toEqual(expect.arrayContaining(sorted(args?.lists ?? [])));
      if (args?.enabled !== undefined) expect(after.isOn).toBe(args.enabled);
      // A killed deploy stores nothing, so a list that only it declared is nobody's afterwards.
      if (!deploys.some((each) => each.trouble?.kind === "kill"))
        expect(after.lists).toEqual(sorted([...(args?.lists ?? []), ...others]));
      continue;
    }

    expect(errors).toEqual([expect.stringMatching(/would shut out|block list that it does not declare/)]);
    // With lists off and the guard awake, the service does not take back lists that already left the deployer out.
    const canBePutBack = isGuardAsleep || letsDeployerIn(_.filter(before.lists, "enabled"));
    if (canBePutBack && !_.some(before.lists, { label: TEMPORARY })) expect(after).toEqual(before);
    if (deploys.some((each) => each.trouble?.kind === "kill") || !canBePutBack) continue;
    const isBlind = isGuardAsleep && !before.isOn && _.some(others, { listType: "BLOCK" });
    expect(isBlind || !letsDeployerIn([...(args?.lists ?? []), ...others])).toBe(true);
  }
}

interface Tally {
  deployed: number;
  refused: number;
  troubled: number;
}

export async function expectNoLockout(service: Emulator, seed: number, numRuns: number): Promise<void> {
  const tally = { deployed: 0, refused: 0, troubled: 0 };
  await fc.assert(
    fc.asyncProperty(scenario, (each) => play(service, each, tally)),
    { seed, numRuns, includeErrorInReport: true },
  );
  // The law says little unless each kind of ending is met often.
  for (const count of Object.values(tally)) expect(count).toBeGreaterThan(numRuns / 8);
}
