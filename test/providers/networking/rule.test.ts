import _ from "lodash";
import { type Declare, emulated, UNKNOWN } from "../../direct/index.js";
import { accountStack, bodiesOf, brief, configIn, LAKE, LINK, S3, SERVICE } from "./setting.js";

const service = emulated();
const RULES = /private-endpoint-rules$/;
const rules = () => service.networking.configs.get("ncc").rules.list();
const rule =
  (args: object, options = {}, name = "db") =>
  (declare: Declare) =>
    declare("PrivateEndpointRule", name, { networkConnectivityConfigId: configIn(service), ...args }, options);

async function deployed(args: object) {
  const stack = accountStack(service);
  await stack.up(rule(args));
  return stack;
}

test.each([
  [{ ...LAKE, endpointService: "s" }, "has resourceId and endpointService, which exclude each other. Keep one."],
  [{ resourceId: UNKNOWN, endpointService: UNKNOWN }, "has resourceId and endpointService, which exclude each other"],
  [{}, "needs one of resourceId, endpointService or gcpEndpoint"],
  [{ resourceId: LAKE.resourceId }, "needs one of groupId or domainNames"],
  [{ ...LINK, groupId: "dfs" }, "has groupId and domainNames, which exclude each other"],
  [{ ...SERVICE, groupId: "dfs" }, "groupId is for an Azure resource. Remove it"],
  [{ ...LAKE, resourceNames: ["acme"] }, "resourceNames is for S3. Remove it"],
  [{ ...SERVICE, ...S3 }, "resourceNames is for S3, and domainNames for a service of your own. Keep one."],
  [{ ...LAKE, enabled: true }, "enabled is only for services such as S3. Remove it"],
  [{ ...LAKE, resourceId: "lake" }, "resourceId must be an ARM id"],
  [{ ...LINK, domainNames: ["https://db.example.com"] }, "domainNames[0] must be a domain name alone"],
  [{ gcpEndpoint: { serviceAttachment: "a", allVpcScServices: true } }, "gcpEndpoint has serviceAttachment and allVpc"],
])("%j fails at preview", async (args, message) => {
  expect(await accountStack(service).failing.preview(rule(args))).toMatchObject({
    errors: [expect.stringContaining(message)],
    requests: [],
  });
});

test("a config that is not there is named", async () => {
  const { errors } = await accountStack(service).failing.up(rule({ ...LAKE, networkConnectivityConfigId: "none" }));

  expect(errors).toEqual([expect.stringContaining("has no config to go in: the account has none with the id none")]);
});

test("a rule that waits for its target's owner says so, and the deploy goes on", async () => {
  const stack = accountStack(service);

  const { warnings } = await stack.up(rule(LAKE));

  const { endpoint_name: endpointName } = rules()[0].fields;
  expect(warnings).toEqual([
    expect.stringContaining(`waits for the target's owner to approve the endpoint ${endpointName}`),
  ]);
  expect(stack.resource("db").outputs).toMatchObject({ connectionState: "PENDING", endpointName });
  expect((await stack.expectQuiet(rule(LAKE))).infos).toEqual([
    expect.stringContaining("waits for the target's owner"),
  ]);

  rules()[0].decide("ESTABLISHED");
  await stack.expectQuiet(rule(LAKE));
  expect(stack.resource("db").outputs.connectionState).toBe("ESTABLISHED");
});

test("a create that times out and succeeds gives one rule, and new domainNames one PATCH of that field", async () => {
  service.switches.creatingRulesUnlisted = true;
  service.durations.ruleCreation = 90_000;
  service.inject({ method: "POST", path: RULES, fault: { status: 504, carriedOut: true } });
  const stack = await deployed(LINK);
  expect(rules()).toHaveLength(1);

  const result = await stack.up(rule({ ...LINK, domainNames: ["sql.example.com"] }));

  expect(bodiesOf(result)).toEqual([{ domain_names: ["sql.example.com"] }]);
  expect(_.find(result.requests, "write")).toMatchObject({ method: "PATCH", query: { update_mask: "domain_names" } });
});

test("the rules of a config are created one at a time, also while one's answer is lost", async () => {
  service.switches.creatingRulesUnlisted = true;
  service.durations.ruleCreation = 30_000;
  service.inject({ method: "POST", path: RULES, fault: "lostAnswer" });

  await accountStack(service).up((declare) =>
    Promise.all(["dfs", "blob"].map((groupId) => rule({ ...LAKE, groupId }, {}, groupId)(declare))),
  );

  const [first, second] = _.map(rules(), "fields.creation_time");
  expect(rules()).toHaveLength(2);
  expect(second - first).toBeGreaterThanOrEqual(30_000);
});

test("rules for S3 with different buckets are not taken for each other", async () => {
  await accountStack(service).up(async (declare) => {
    await rule(S3)(declare);
    await rule({ ...S3, resourceNames: ["acme-logs"] }, {}, "logs")(declare);
  });

  expect(rules()).toHaveLength(2);
});

test("a rule for S3 is enabled by the first deploy after its connection is established, and can be disabled", async () => {
  const [stack, program] = [accountStack(service), rule({ ...S3, enabled: true })];
  expect((await stack.up(program)).warnings).toContainEqual(expect.stringContaining("is not enabled yet"));
  expect((await stack.up(program)).writes).toEqual([]);

  rules()[0].decide("ESTABLISHED");

  expect(bodiesOf(await stack.up(program))).toEqual([{ enabled: true }]);
  await stack.expectQuiet(program);
  expect(bodiesOf(await stack.up(rule({ ...S3, enabled: false })))).toEqual([{ enabled: false }]);
});

test("a rule that gets no endpoint is deleted again, and the next deploy makes it", async () => {
  const stack = accountStack(service);
  const fix = service.networking.failTarget(LAKE.resourceId, "The storage account does not exist.");

  const { errors } = await stack.failing.up(rule(LAKE));

  expect(errors).toEqual([expect.stringContaining("was deleted again: The storage account does not exist.")]);
  expect([stack.state, rules()]).toEqual([[], []]);
  fix();
  await stack.up(rule(LAKE));
  expect(rules()).toHaveLength(1);
});

test("a wait that times out keeps the rule, and the next deploy finishes it", async () => {
  service.durations.ruleCreation = 120_000;
  const stack = accountStack(service);
  await stack.failing.up(rule(SERVICE, { customTimeouts: { create: "10s" } }));

  expect((await stack.up(rule(SERVICE))).writes).toEqual([]);

  expect(stack.resource("db").outputs.vpcEndpointId).toMatch(/^vpce-/);
});

test("a deactivated rule is gone, to a refresh and to a delete", async () => {
  service.networking.approveTarget(LAKE.resourceId);
  const stack = await deployed(LAKE);
  rules()[0].delete();

  expect((await stack.up(rule(LAKE), { refresh: true })).changes).toEqual({ db: "create" });

  rules()[0].delete();
  await stack.destroy();
  expect(stack.state).toEqual([]);
});

test("a rejected rule is reported, and --replace asks again once that is allowed", async () => {
  service.switches.repeatedRuleRefused = true;
  const stack = await deployed(LAKE);
  rules()[0].decide("REJECTED");
  expect((await stack.refresh()).warnings).toEqual([expect.stringMatching(/is REJECTED .* deploy with --replace/)]);

  for (const refused of [
    await stack.failing.up(rule(LAKE), { replace: "db" }),
    await stack.failing.preview(rule({ ...LAKE, groupId: "blob" })),
  ])
    expect(refused).toMatchObject({ errors: [expect.stringContaining("set allowReplace: true")], writes: [] });
  const { writes } = await stack.up(rule({ ...LAKE, allowReplace: true }), { replace: "db" });

  expect(brief(writes).map((write) => write.split(" ")[0])).toEqual(["DELETE", "POST"]);
  expect(_.map(rules(), "fields.connection_state")).toEqual(["PENDING"]);
});

test.each([
  [true, /"ncc" was not deleted, as it still has private endpoint rules/],
  [undefined, /"db" .*allowReplace: true/],
])(
  "a rule is not lost with a config that alone has allowReplace (deleteBeforeReplace: %s)",
  async (deleteBeforeReplace, refusal) => {
    const program = async (declare: Declare) => {
      const args = { region: "westeurope", allowReplace: true };
      const config = declare("NetworkConnectivityConfig", "ncc", args, { deleteBeforeReplace });
      const options = { dependsOn: [config], inputsFrom: { networkConnectivityConfigId: config } };
      await declare("PrivateEndpointRule", "db", { ...LAKE, networkConnectivityConfigId: (await config).id }, options);
    };
    const stack = accountStack(service);
    await stack.up(program);

    const { errors, writes } = await stack.failing.up(program, { replace: "ncc" });

    expect(errors).toEqual([expect.stringMatching(refusal)]);
    expect(writes.filter((write) => /^DELETE .*private-endpoint-rules/.test(write))).toEqual([]);
  },
);
