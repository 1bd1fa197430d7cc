import _ from "lodash";
import { DirectStack, emulated, UNKNOWN } from "../../direct/index.js";
import { deployed, nothing, together } from "../access/setting.js";
import {
  add,
  allow,
  block,
  DEPLOYER,
  held,
  ipAccess,
  many,
  OFFICE,
  on,
  PLACES,
  saying,
  sorted,
  story,
  STRANGER,
  TEMPORARY,
} from "./setting.js";

const service = emulated();
const [ci, office, abuse] = [allow("ci", DEPLOYER), allow("office", OFFICE), block("abuse", STRANGER)];
const now = () => held(service.ipLists);

describe.each(PLACES)("in the $level", ({ env, at, listsOf }) => {
  test.each([false, true])(
    "the deployer's list may come last, cannot be dropped, and is destroyed (guard asleep: %s)",
    async (isAsleep) => {
      service.switches.ipGuardSleepsWhileOff = isAsleep;
      const stack = new DirectStack(service, { env: env(service) });
      const program = (...lists: object[]) => ipAccess({ ...at(service), enabled: true, lists });
      const inForce = { isOn: true, lists: sorted([office, ci]) };

      await stack.up(program(office, ci));
      expect(held(listsOf(service))).toEqual(inForce);
      expect(listsOf(service).admits(STRANGER)).toBe(false);

      const { errors } = await stack.failing.up(program(office, abuse));
      expect(errors).toEqual([
        `IpAccess "company" was refused, as removing the list "ci" would shut out the address that this deploy comes from. ` +
          `The service said: Your current IP ${DEPLOYER} will not be allowed to access the workspace under current ` +
          `configuration. Keep that address in an allow list and out of every block list, or deploy from one that is. ` +
          `The lists are as they were.`,
      ]);
      expect(held(listsOf(service))).toEqual(inForce);

      await stack.destroy();
      expect(held(listsOf(service))).toEqual({ isOn: false, lists: [] });
    },
  );
});

describe("switching on", () => {
  test("happens behind a list that allows all, with block lists after it", async () => {
    const result = await new DirectStack(service).up(on(abuse, office, ci));
    expect(story(result)).toEqual([
      `add ${TEMPORARY}`,
      "add office",
      "add ci",
      "switch true",
      "add abuse",
      "disable",
      "delete",
    ]);
  });

  test.each([
    ["allow lists without the deployer", [office]],
    ["a block list with the deployer", [ci, block("abuse", "203.0.113.0/24")]],
  ])("with %s is taken back, and stores nothing", async (_what, lists) => {
    service.switches.ipGuardSleepsWhileOff = true;
    const stack = new DirectStack(service);
    expect((await stack.failing.up(on(...lists))).errors).toEqual(saying(/would shut out/));
    expect([now(), stack.state]).toEqual([{ isOn: false, lists: [] }, []]);
  });

  test("beside another's block list goes ahead if the guard is shown to work", async () => {
    add(service.ipLists, abuse);
    const result = await new DirectStack(service).up(on(ci));
    expect(story(result)[0]).toBe(`add ${TEMPORARY} (refused)`);
    expect(now()).toEqual({ isOn: true, lists: sorted([ci, abuse]) });
  });

  test("beside another's block list is refused if the guard sleeps, until that list is declared", async () => {
    service.switches.ipGuardSleepsWhileOff = true;
    add(service.ipLists, abuse);
    const stack = new DirectStack(service);
    expect((await stack.failing.up(on(ci))).errors).toEqual(saying(/does not declare \("abuse"\).*Declare each/));
    expect(now()).toEqual({ isOn: false, lists: sorted([abuse]) });

    await stack.up(on(ci, abuse));
    expect(now()).toEqual({ isOn: true, lists: sorted([ci, abuse]) });
  });

  test("takes no other refusal for the guard's", async () => {
    add(service.ipLists, block("theirs", DEPLOYER));
    service.switches.ipGuardSleepsWhileOff = true;
    service.inject({
      method: "POST",
      path: /ip-access/,
      fault: { status: 400, code: "INVALID_STATE", message: "Busy" },
    });
    await new DirectStack(service).failing.up(on(ci));
    expect(now().isOn).toBe(false);
  });

  test.each([
    ["adds a block list", () => add(service.ipLists, block("theirs", DEPLOYER))],
    ["deletes the temporary list", () => service.ipLists.get(TEMPORARY).delete()],
  ])("stops if someone %s meanwhile", async (_what, after) => {
    service.switches.ipGuardSleepsWhileOff = true;
    service.inject({ method: "POST", path: /ip-access/, skip: 1, fault: { after } });
    const result = await new DirectStack(service).failing.up(on(office));
    expect(result.errors).toEqual(saying(/nothing else is changing them/));
    expect(story(result)).not.toContain("switch true");
  });

  test("does not happen if the service takes no list that allows all", async () => {
    service.inject({ method: "POST", path: /ip-access/, fault: { status: 400, message: "Too wide" } });
    expect((await new DirectStack(service).failing.up(on(ci))).errors).toEqual(saying(/Too wide/));
    expect(now()).toEqual({ isOn: false, lists: [] });
  });

  test("is taken back if the deploy stops after it has disabled the temporary list", async () => {
    const stack = await deployed(service, ipAccess({ lists: [ci, abuse] }));
    const after = () => service.ipLists.get("abuse").edit({ enabled: true });
    // Someone enables the list that is to go, just after the temporary one is deleted.
    service.inject({ method: "DELETE", path: /ip-access/, fault: { after } });
    expect((await stack.failing.up(on(ci))).errors).toEqual(saying(/as they were/));
    expect(now()).toEqual({ isOn: false, lists: sorted([ci, abuse]) });
  });

  test("is taken back if its call fails after it has landed", async () => {
    service.inject({ method: "PATCH", path: /workspace-conf/, fault: { status: 400, carriedOut: true } });
    const stack = new DirectStack(service);
    await stack.failing.up(on(ci));
    expect(now()).toEqual({ isOn: false, lists: sorted([ci]) });
    await stack.destroy();
    expect(now()).toEqual({ isOn: false, lists: [] });
  });
});

describe("a temporary list that a killed deploy has left", () => {
  const off = ipAccess({ lists: [ci] });

  async function killedAfterSwitchingOn(): Promise<DirectStack> {
    const stack = await deployed(service, off);
    const state = _.cloneDeep(stack.state);
    service.inject({ path: /./, write: true, skip: 2, times: Infinity, fault: { status: 400 } });
    expect((await stack.failing.up(on(ci))).errors).toEqual(saying(`"${TEMPORARY}".* may be left behind`));
    service.clearFaults();
    stack.state.splice(0, Infinity, ...state);
    expect(now()).toMatchObject({ isOn: true, lists: [{ label: "ci" }, { label: TEMPORARY }] });
    return stack;
  }

  test("is removed by the next deploy, which still knows that lists were off", async () => {
    const stack = await killedAfterSwitchingOn();
    expect((await stack.up(on(ci))).warnings).toEqual(saying(/removed the temporary list/));
    expect(now()).toEqual({ isOn: true, lists: sorted([ci]) });
    await stack.destroy();
    expect(now().isOn).toBe(false);
  });

  test("is named by a refresh, and removed even if the program has gone back", async () => {
    const stack = await killedAfterSwitchingOn();
    expect((await stack.refresh()).warnings).toEqual(saying(/found the temporary list/));
    expect((await stack.up(off)).warnings).toContainEqual(expect.stringContaining("IP lists are off"));
    expect(now()).toEqual({ isOn: false, lists: sorted([ci]) });
    await stack.expectQuiet(off);
  });
});

describe("while lists are on", () => {
  test("a list is added before another is disabled, and disabled before it is deleted", async () => {
    const stack = await deployed(service, on(ci));
    expect(story(await stack.up(on(allow("runners", DEPLOYER))))).toEqual(["add runners", "disable", "delete"]);
  });

  test("a failure does not let in what a new block list was to cut out of a new allow list", async () => {
    const stack = await deployed(service, on(ci));
    service.inject({ method: "POST", path: /ip-access/, skip: 1, fault: { status: 400 } });
    await stack.failing.up(on(ci, office, block("guests", "198.51.100.192/26")));
    expect(service.ipLists.admits("198.51.100.200")).toBe(false);
  });

  test.each([1, 2])("a refused deploy does not take over the %d lists of others that it names", async (count) => {
    const stack = await deployed(service, on(ci));
    const theirs = _.times(count, () => abuse);
    for (const list of theirs) add(service.ipLists, list);
    await stack.failing.up(on(ci, block("abuse", DEPLOYER)));
    await stack.up(on(ci));
    expect(now().lists).toEqual(sorted([ci, ...theirs]));
  });

  test.each([[{ lists: [abuse] }], [{}]])("preview says that the last allow list goes (%#)", async (rest) => {
    const stack = await deployed(service, on(ci));
    const program = ipAccess({ enabled: true, ...rest });
    expect((await stack.preview(program)).warnings).toEqual(saying(/any address that is not blocked gets in/));
    await stack.up(program);
    expect(now().lists).toEqual(sorted(rest.lists ?? []));
  });

  test("an address that is given twice is sent and counted once", async () => {
    const program = on(allow("ci", ..._.times(1001, () => DEPLOYER)));
    const stack = await deployed(service, program);
    expect(now().lists).toEqual(sorted([ci]));
    await stack.expectQuiet(program);
  });

  test("two lists can swap the deployer's address", async () => {
    const stack = await deployed(service, on(ci, office));
    const result = await stack.up(on(allow("ci", OFFICE), allow("office", DEPLOYER)));
    expect(story(result)).toEqual(["edit (refused)", "edit", "edit"]);
  });

  test("a list is not deleted if the service has ignored its disabling", async () => {
    const stack = await deployed(service, on(ci, office));
    service.inject({ method: "PATCH", path: /ip-access/, fault: { status: 200 } });
    expect(story(await stack.failing.up(on(office)))).not.toContain("delete");
    expect(now()).toEqual({ isOn: true, lists: sorted([ci, office]) });
  });

  test("a destroy that would leave only others' allow lists is refused", async () => {
    const stack = await deployed(service, ipAccess({ lists: [ci, abuse] }));
    add(service.ipLists, office);
    service.ipLists.setSwitch(true);
    expect((await stack.failing.destroy()).errors).toEqual(saying(/removing the list "ci" would shut out/));
    expect(now()).toEqual({ isOn: true, lists: sorted([ci, abuse, office]) });
  });

  test("a refused deploy that was to switch lists off leaves them on", async () => {
    const stack = await deployed(service, on(ci));
    await stack.failing.up(ipAccess({ enabled: false, lists: [allow("ci", OFFICE)] }));
    expect(now()).toEqual({ isOn: true, lists: sorted([ci]) });
  });

  test("a list that someone disables, and a switch that someone turns off, are drift", async () => {
    const stack = await deployed(service, on(ci, abuse));
    service.ipLists.get("abuse").edit({ enabled: false });
    service.ipLists.setSwitch(false);
    expect((await stack.up(on(ci, abuse), { refresh: true })).warnings).toEqual(
      saying(/has drifted: enabled .*and lists/),
    );
    expect(now()).toEqual({ isOn: true, lists: sorted([ci, abuse]) });
  });

  test("addresses that ignoreChanges covers keep what others made of them", async () => {
    const program = (enabled: boolean) =>
      ipAccess({ enabled, lists: [ci] }, "company", { ignoreChanges: ["lists[0].ipAddresses"] });
    const stack = await deployed(service, program(false));
    service.ipLists.get("ci").edit({ ip_addresses: [DEPLOYER, OFFICE] });
    await stack.up(program(true));
    expect(now()).toEqual({ isOn: true, lists: sorted([allow("ci", DEPLOYER, OFFICE)]) });
  });
});

describe("the switch", () => {
  test("is left alone unless it is declared, and a warning says that the lists do nothing", async () => {
    const result = await new DirectStack(service).up(ipAccess({ lists: [ci] }));
    expect([story(result), result.warnings]).toEqual([["add ci"], saying(/not enforced.*enabled: true/)]);
  });

  test("goes off first on removal if it was never set", async () => {
    const stack = await deployed(service, on(ci));
    expect(story(await stack.destroy())).toEqual(["switch false", "disable", "delete"]);
  });

  test("stays on if it was on, and the deployer's list goes last", async () => {
    service.ipLists.setSwitch(true);
    const stack = await deployed(service, on(office, ci));
    await stack.destroy();
    expect(now()).toEqual({ isOn: true, lists: [] });
  });

  test("goes back when it is no longer declared, which preview says, and is then others'", async () => {
    const stack = await deployed(service, on(ci));
    expect((await stack.preview(ipAccess({ lists: [ci] }))).warnings).toEqual(saying(/they go off again/));
    await stack.up(ipAccess({ lists: [ci] }));
    expect(now().isOn).toBe(false);
    service.ipLists.setSwitch(true);
    await stack.destroy();
    expect(now().isOn).toBe(true);
  });

  test("goes back also after an update that failed once it had landed", async () => {
    const stack = await deployed(service, ipAccess({ lists: [ci] }));
    service.inject({ method: "DELETE", path: /ip-access/, fault: { status: 400 } });
    await stack.failing.up(on(ci));
    expect(now().isOn).toBe(true);
    await stack.up(on(ci));
    await stack.destroy();
    expect(now()).toEqual({ isOn: false, lists: [] });
  });

  test("stays off, with a warning, if going back on would shut out the deployer", async () => {
    service.ipLists.setSwitch(true);
    const stack = await deployed(service, ipAccess({ enabled: false, lists: [ci] }));
    add(service.ipLists, office);
    expect((await stack.destroy()).warnings).toEqual(saying(/leaves IP lists off/));
    expect(now()).toEqual({ isOn: false, lists: sorted([office]) });
  });
});

describe("resources together", () => {
  test("a renamed resource keeps its lists and the switch, and tells what the switch was", async () => {
    const stack = await deployed(service, on(ci, office));
    const { writes, warnings } = await stack.up(ipAccess({ enabled: true, lists: [ci, office] }, "renamed"));
    expect({ writes, warnings }).toEqual({ writes: [], warnings: saying(/they were off/) });
  });

  test("a list and the switch move to a resource that is reached later, with no write", async () => {
    const inOrder = (first: object, second: object) => async (declare) => {
      await ipAccess(first, "first")(declare);
      await ipAccess(second, "second")(declare);
    };
    const stack = await deployed(service, together(ipAccess({ enabled: true, lists: [ci, office] }, "first")));
    await stack.up(inOrder({ enabled: true, lists: [ci, office] }, { enabled: true, lists: [office] }));
    expect((await stack.up(inOrder({ lists: [ci] }, { enabled: true, lists: [office] }))).writes).toEqual([]);
    await stack.up(nothing, { target: "second" });
    expect(now()).toEqual({ isOn: true, lists: sorted([ci]) });
  });

  test.each([{ replace: "company" }, {}])("a forced replacement or an alias writes nothing (%j)", async (flags) => {
    const stack = await deployed(service, on(ci));
    const options = { deleteBeforeReplace: true, aliases: ["company"] };
    const program = ipAccess({ enabled: true, lists: [ci] }, flags.replace ?? "renamed", options);
    expect((await stack.up(program, flags)).writes).toEqual([]);
  });

  test("one does not switch off what another switches on", async () => {
    const stack = await deployed(service, on(ci));
    const { errors, writes } = await stack.failing.up(together(on(ci), ipAccess({ enabled: false }, "other")));
    expect({ errors, writes }).toEqual({ errors: saying(/another IpAccess .* enabled: true/), writes: [] });
  });

  test("one that rewrites a list that another declares says so", async () => {
    const stack = await deployed(service, on(ci, office));
    const other = ipAccess({ lists: [allow("office", STRANGER)] }, "other");
    expect((await stack.up(together(on(ci, office), other))).warnings).toEqual(
      saying(/"other" changes lists.office, which another resource declares too/),
    );
  });

  test("a removal that switches off names the lists that are then no longer enforced", async () => {
    const other = ipAccess({ lists: [abuse] }, "other");
    const stack = await deployed(service, together(on(ci), other));
    expect((await stack.up(other)).warnings).toEqual(saying(/switched IP lists off.*no longer enforced: "abuse"/));
  });

  test("a label that several lists have is refused", async () => {
    const ids = [ci, ci].map((list) => add(service.ipLists, list).id);
    const { errors, writes } = await new DirectStack(service).failing.up(on(ci));
    expect({ errors, writes }).toEqual({ errors: [expect.stringContaining(ids.join(", "))], writes: [] });
  });
});

describe("preview", () => {
  test.each([
    ...[
      "203.0.113.256",
      "203.0.113.0/33",
      "203.0.113",
      " 203.0.113.7",
      "203.0.113.07",
      "203.0.113.0/",
      "example.com",
    ].map((address): [object[], string] => [
      [ci, allow("bad", OFFICE, address)],
      'lists[1].ipAddresses[1] (label "bad") is not an IPv4 address or CIDR block. Write it as',
    ]),
    [[allow("six", "2001:db8::/32")], "is IPv6, which IP access lists do not take"],
    [[allow("none")], "cannot be empty. Add an address, or remove the list"],
    [
      [allow("a", ...many(500)), allow("b", ...many(501))],
      "lists has 1001 values in ipAddresses, and the service takes 1,000",
    ],
    [[ci, ci], 'lists[1].label (label "ci") is that of an earlier list'],
    [[allow(TEMPORARY, DEPLOYER)], "is kept for the library's temporary lists"],
    [[{ ...ci, listType: "DENY" }], 'must be "ALLOW" or "BLOCK"'],
    [[{ ...ci, enabled: false }], "take it out of lists"],
  ])("refuses bad lists (%#)", async (lists, message) => {
    const { errors, requests } = await new DirectStack(service).failing.preview(on(...lists));
    expect({ errors, requests }).toEqual({ errors: [expect.stringContaining(message)], requests: [] });
  });

  test("warns of a block that is wider than its address suggests", async () => {
    const { warnings } = await new DirectStack(service).preview(
      on(allow("ci", OFFICE, `${DEPLOYER}/2`, `${DEPLOYER}/32`)),
    );
    expect(warnings).toEqual(saying(/has 203.0.113.7\/2 in "ci"\. Such a value covers all of its block/));
  });

  test("counts the values that are known beside a list that is not", async () => {
    const { errors } = await new DirectStack(service).failing.preview(
      on({ ...ci, ipAddresses: UNKNOWN }, allow("a", ...many(1001))),
    );
    expect(errors).toEqual(saying(/has 1001 values/));
  });
});
