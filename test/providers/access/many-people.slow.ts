import _ from "lodash";
import { emulated, type Result } from "../../direct/index.js";
import { LEVELS, WORKSPACE } from "./levels.js";
import { one, stackAt, together } from "./setting.js";

const service = emulated({ switches: { scimLimitsEnforced: true, scimPagesCapped: true } });
const nameOf = (index: number) => `user${index}@example.com`;
const refused = ({ requests }: Result) => requests.filter(({ status }) => status === 429);

describe.each(LEVELS)("in the $level", (place) => {
  test("800 members join a group in at most 10 writes, and leave it in as few", async () => {
    const { stack, at, people } = stackAt(service, place);
    const group = people.addGroup("everyone");
    const memberIds = _.times(800, (index) => people.addUser(nameOf(index)).id);

    const filled = await stack.up(one("GroupMembers", "everyone", { ...at, groupId: group.id, memberIds }));
    expect(group.members).toHaveLength(800);
    service.clock.advance(60_000);
    const emptied = await stack.destroy();
    expect(group.members).toEqual([]);
    for (const result of [filled, emptied]) {
      expect(result.writes.length).toBeLessThanOrEqual(10);
      expect(refused(result)).toEqual([]);
    }
  });

  test("among 20,000 users, a stack of eight reads its own and no others", async () => {
    const { stack, at, people } = stackAt(service, place);
    _.times(20_000, (index) => people.addUser(`other${index}@example.com`));
    const program = together(..._.times(8, (index) => one("User", nameOf(index), at)));
    for (const { requests } of [await stack.up(program), await stack.expectQuiet(program), await stack.destroy()]) {
      const lists = requests.filter(({ method, path }) => method === "GET" && path.endsWith("/Users"));
      expect(lists.filter(({ query }) => !query.filter && query.count !== "1")).toEqual([]);
      expect(requests.length).toBeLessThanOrEqual(8 * 7);
    }
  });

  test.each([400, 504])("a count that fails with %i soon leaves the reads single", async (status) => {
    const { stack, at } = stackAt(service, place);
    const program = together(..._.times(12, (index) => one("User", nameOf(index), at)));
    await stack.up(program);
    service.inject({ method: "GET", path: /Users$/, times: Infinity, fault: { status } });
    const { requests } = await stack.expectQuiet(program);
    expect(_.filter(requests, { status }).length).toBeLessThanOrEqual(3);
  });

  test("800 users in 100 groups are made under throttling, and refreshed by lists with no call refused", async () => {
    const { stack, at, people } = stackAt(service, place);
    const program = (declare) =>
      Promise.all(
        _.chunk(_.range(800), 8).map(async (indices, number) => {
          const [group, ...users] = await Promise.all([
            declare("Group", `team${number}`, at),
            ...indices.map((index) => declare("User", nameOf(index), at)),
          ]);
          await declare("GroupMembers", `members${number}`, {
            ...at,
            groupId: group.id,
            memberIds: _.map(users, "id"),
          });
        }),
      );

    const { requests } = await stack.up(program);
    const carriedOut = requests.filter(({ write, status }) => write && status !== 429);
    expect(_.countBy(carriedOut, "method")).toEqual({ POST: 900, PATCH: 100 });
    expect(_.map(people.groups(), "members.length")).toEqual(_.times(100, () => 8));

    service.clock.advance(60_000);
    const refreshed = await stack.expectQuiet(program);
    expect(refused(refreshed)).toEqual([]);
    // Members are never listed, so each group takes a call.
    expect(refreshed.requests.length).toBeLessThanOrEqual(125);
    const lists = [...requests, ...refreshed.requests].filter(
      ({ method, path }) => method === "GET" && path.endsWith("/Groups"),
    );
    expect(lists.filter(({ query }) => String(query.attributes ?? "members").includes("members"))).toEqual([]);
  });
});

test("throttling that comes as a 500 makes no duplicate", async () => {
  service.switches.scimThrottleIs500 = true;
  const { stack } = stackAt(service, WORKSPACE);
  const { requests } = await stack.up((declare) =>
    Promise.all(_.times(40, (index) => declare("ServicePrincipal", `robot${index}`))),
  );
  expect(_.map(requests, "status")).toContain(500);
  expect(service.servicePrincipals()).toHaveLength(40);
});

test("what a list leaves out is neither taken for drift nor for gone", async () => {
  service.switches.scimListsOmitFields = true;
  const { stack } = stackAt(service, WORKSPACE);
  const program = (allowClusterCreate) =>
    together(..._.times(12, (index) => one("Group", `team${index}`, { externalId: `e${index}`, allowClusterCreate })));
  await stack.up(program(true));
  await stack.expectQuiet(program(true));
  await stack.up(program(false));
  expect(_.flatMap(service.groups(), "entitlements")).toEqual([]);
});
