import { type Declare, emulated } from "../../direct/index.js";
import { accountStack, allowing, bodiesOf, restricted } from "./setting.js";

const service = emulated();
const policy =
  (args = {}, name = "strict") =>
  (declare: Declare) =>
    declare("NetworkPolicy", name, { egress: allowing("a.example.com"), ...args });
const storage = (entry) => ({ egress: restricted({ allowedStorageDestinations: [entry] }) });
const named = (destination: string) => ({ destination, internet_destination_type: "DNS_NAME" });

test.each([
  [{ ingress: {} }, "ingress is not an argument. It could shut the deployer out"],
  [{ extra: { ingress: {} } }, "extra.ingress cannot be declared. It could shut the deployer out"],
  [{ egress: allowing("https://example.com") }, "destination must be a domain name alone"],
  [storage({ storageDestinationType: "AWS_S3" }), "allowedStorageDestinations[0].bucketName is required for AWS_S3"],
  [
    storage({ storageDestinationType: "AWS_S3", bucketName: "acme", azureStorageService: "dfs" }),
    "azureStorageService has no place in AWS_S3. Remove it.",
  ],
])("%j fails at preview", async (args, message) => {
  const { errors } = await accountStack(service).failing.preview(policy(args));

  expect(errors).toEqual([expect.stringContaining(message)]);
});

test("a PUT carries the rules for ingress, and the destinations that others added", async () => {
  const stack = accountStack(service);
  await stack.up(policy());
  const ingress = { public_access: { restriction_mode: "RESTRICTED_ACCESS", allow_rules: [{ label: "office" }] } };
  const theirs = { ingress, ingress_dry_run: ingress, cross_workspace_policy: { mode: "theirs" } };
  const egress = (...domains: string[]) => ({ network_access: { allowed_internet_destinations: domains.map(named) } });
  service.networking.policies.get("strict").edit({ ...theirs, egress: egress("a.example.com", "bi.example.com") });

  const result = await stack.up(policy({ egress: allowing("b.example.com") }));

  expect(bodiesOf(result)).toMatchObject([{ ...theirs, egress: egress("bi.example.com", "b.example.com") }]);
});

test("what is no longer declared goes, and a dry run ends", async () => {
  const stack = accountStack(service);
  const access = {
    allowedDatabricksDestinations: [{ workspaceIds: ["1"] }],
    policyEnforcement: { enforcementMode: "DRY_RUN", dryRunModeProductFilter: ["DBSQL"] },
  };
  await stack.up(policy({ egress: restricted(access) }));

  expect((await stack.up(policy({ egress: restricted() }))).warnings).toEqual([]);

  expect(service.networking.policies.get("strict").fields.egress).toEqual({
    network_access: { restriction_mode: "RESTRICTED_ACCESS", policy_enforcement: { enforcement_mode: "ENFORCED" } },
  });
});

test("default-policy can be adopted and edited, and is never deleted", async () => {
  const stack = accountStack(service);
  const { errors } = await stack.failing.up(policy({}, "default-policy"));
  expect(errors).toEqual([expect.stringContaining('set ifExists: "adopt"')]);

  await stack.up(policy({ ifExists: "adopt" }, "default-policy"));

  expect(await stack.destroy()).toMatchObject({
    writes: [],
    warnings: [expect.stringContaining("stays with the rules that it has")],
  });
  expect(service.networking.policies.get("default-policy").fields).toMatchObject({
    egress: { network_access: { restriction_mode: "RESTRICTED_ACCESS" } },
  });
});

test("a policy that someone else has bound is not deleted, and the error names the workspace", async () => {
  const stack = accountStack(service);
  await stack.up(policy());
  service.networking.bindPolicy(service.workspaceId, "strict");

  const { errors } = await stack.failing.destroy();

  expect(errors).toEqual([expect.stringContaining(`It is bound to workspace ${service.workspaceId}.`)]);
  expect(service.networking.policyOf(service.workspaceId)).toBe("strict");
});
