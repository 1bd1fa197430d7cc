import { DirectStack, emulated, UNKNOWN } from "../../direct/index.js";
import { deployed, methods, nothing, one, together } from "../access/setting.js";

const service = emulated({ metastore: true });
const [NAMESPACE, DBFS, ADMINS] = ["default_namespace_ws", "disable_legacy_dbfs", "restrict_workspace_admins"];
const [UPDATE, MONITORING] = ["automatic_cluster_update", "shield_esm_enablement_ws_db"];
const PROFILE = "shield_csp_enablement_ws_db";
const RESTRICTED = "RESTRICT_TOKENS_AND_JOB_RUN_AS";
const settings = (args, name = "settings") => one("WorkspaceSettings", name, args);
const profile = (...complianceStandards) => ({ complianceSecurityProfile: { isEnabled: true, complianceStandards } });
const saying = (...texts) => texts.map((text) => expect.stringContaining(text));
const typesIn = ({ writes }) => writes.map((write) => write.split("/").at(-3));

describe("a setting that is no longer declared", () => {
  test("is reset if it was unset, and else goes back", async () => {
    service.settings.set(NAMESPACE, { value: "legacy" });
    const stack = await deployed(service, settings({ defaultNamespace: "main", disableLegacyDbfs: false }));
    expect(service.settings.get(DBFS)).toEqual({ value: false });
    const removal = await stack.up(settings({}));
    expect([methods(removal), removal.warnings]).toEqual([["DELETE", "PATCH"], []]);
    expect([service.settings.get(DBFS), service.settings.get(NAMESPACE)]).toEqual([undefined, { value: "legacy" }]);
  });

  test("stays if it was unset and has no reset, which preview says", async () => {
    const stack = await deployed(service, settings({ enhancedSecurityMonitoring: true }));
    const warnings = saying("keeps enhancedSecurityMonitoring, though no longer declared: it was not set before");
    expect(await stack.preview(settings({}))).toMatchObject({ warnings });
    expect(await stack.up(settings({}))).toMatchObject({ warnings, writes: [] });
    await stack.expectQuiet(settings({}));
  });

  test("is reset whole only if others have set nothing in it", async () => {
    const program = settings({ restrictWorkspaceAdmins: { status: RESTRICTED } });
    const stack = await deployed(service, program);
    expect(methods(await stack.up(nothing))).toEqual(["DELETE"]);
    await stack.up(program);
    service.settings.set(ADMINS, { status: RESTRICTED, disable_gov_tag_creation: true });
    await stack.expectQuiet(program);
    await stack.destroy();
    expect(service.settings.get(ADMINS)).toEqual({ status: "ALLOW_ALL", disable_gov_tag_creation: true });
  });

  test("goes back leaf by leaf", async () => {
    const sunday = { week_day_based_schedule: { day_of_week: "SUNDAY", frequency: "FIRST_OF_MONTH" } };
    service.settings.set(UPDATE, { enabled: false, maintenance_window: sunday });
    const maintenanceWindow = { weekDayBasedSchedule: { dayOfWeek: "MONDAY", frequency: "EVERY_WEEK" } };
    const stack = await deployed(
      service,
      settings({
        automaticClusterUpdate: { enabled: true, maintenanceWindow },
        restrictWorkspaceAdmins: { status: RESTRICTED, disableDomainCreation: true },
      }),
    );
    await stack.up(
      settings({ automaticClusterUpdate: { enabled: true }, restrictWorkspaceAdmins: { status: RESTRICTED } }),
    );
    expect(service.settings.get(UPDATE)).toEqual({ enabled: true, maintenance_window: sunday });
    expect(service.settings.get(ADMINS)).toEqual({ status: RESTRICTED, disable_domain_creation: false });
  });

  test("is left to another resource that declares it", async () => {
    const stack = await deployed(service, settings({ disableLegacyDbfs: true }));
    const moved = together(settings({}), settings({ disableLegacyDbfs: true }, "other"));
    expect(await stack.up(moved)).toMatchObject({ writes: [], warnings: saying("that it was not set before") });
  });

  test("goes back after an update that failed between two writes", async () => {
    const stack = await deployed(service, settings({}));
    service.inject({ method: "PATCH", path: /disable_legacy_dbfs/, fault: { status: 400 } });
    await stack.failing.up(settings({ defaultNamespace: "main", disableLegacyDbfs: true }));
    expect(service.settings.get(NAMESPACE)).toEqual({ value: "main" });
    expect(typesIn(await stack.destroy())).toEqual([NAMESPACE]);
    expect(service.settings.get(NAMESPACE)).toBeUndefined();
  });
});

test("the default catalog moves before the Hive metastore is barred, and goes back after", async () => {
  const stack = new DirectStack(service);
  const order = [NAMESPACE, "disable_legacy_access"];
  expect(typesIn(await stack.up(settings({ disableLegacyAccess: true, defaultNamespace: "main" })))).toEqual(order);
  expect(typesIn(await stack.destroy())).toEqual(order.toReversed());
});

test("a default namespace that is the assignment's default catalog goes back to that", async () => {
  service.switches.defaultNamespaceIsDefaultCatalog = true;
  const before = service.settings.get(NAMESPACE);
  const stack = await deployed(service, settings({ defaultNamespace: "sales" }));
  expect(methods(await stack.destroy())).toEqual(["PATCH"]);
  expect(service.settings.get(NAMESPACE)).toEqual({ value: before.value });
});

describe("etags", () => {
  test("a write that meets someone else's is sent again, and keeps theirs", async () => {
    const before = () => service.settings.set(ADMINS, { status: "ALLOW_ALL", disable_domain_creation: true });
    service.inject({ method: "PATCH", path: /restrict/, fault: { before } });
    const { requests } = await new DirectStack(service).up(
      settings({ restrictWorkspaceAdmins: { status: RESTRICTED } }),
    );
    expect(requests.filter(({ write }) => write).map(({ status }) => status)).toEqual([409, 200]);
    expect(service.settings.get(ADMINS)).toEqual({ status: RESTRICTED, disable_domain_creation: true });
  });

  test("a read that lags behind the last deploy is not recorded as the earlier value", async () => {
    service.switches.settingReadsLag = true;
    const program = settings({ disableLegacyDbfs: true });
    const stack = await deployed(service, program);
    await stack.destroy();
    await stack.up(program);
    await stack.destroy();
    expect(service.settings.get(DBFS)).toBeUndefined();
  });

  test("a reset whose answer is lost succeeds", async () => {
    const stack = await deployed(service, settings({ disableLegacyDbfs: true }));
    service.inject({ method: "DELETE", path: /dbfs/, fault: "lostAnswer" });
    expect(methods(await stack.destroy())).toEqual(["DELETE", "DELETE"]);
    expect(service.settings.get(DBFS)).toBeUndefined();
  });

  test("a 404 with no etag is an error, and not a setting that is unset", async () => {
    service.inject({ path: /disable_legacy_dbfs/, fault: { status: 404 } });
    const failed = await new DirectStack(service).failing.up(settings({ disableLegacyDbfs: true }));
    expect(failed).toMatchObject({ errors: saying("404"), writes: [] });
  });
});

describe("the compliance security profile", () => {
  test("is named in preview as permanent, and so is each new standard", async () => {
    const stack = new DirectStack(service);
    const told = async (args) => (await stack.preview(settings(args))).warnings;
    expect(await told(profile())).toEqual(saying("switches complianceSecurityProfile on. That can never be undone"));
    expect(await told({ complianceSecurityProfile: UNKNOWN })).toEqual(saying("may switch"));
    await stack.up(settings({ complianceSecurityProfile: { isEnabled: false } }));
    expect(await told(profile("HIPAA"))).toEqual(saying("switches complianceSecurityProfile on"));
    await stack.up(settings(profile("HIPAA")));
    expect(await told(profile("HIPAA", "PCI_DSS"))).toEqual([
      expect.stringMatching(/adds .*PCI_DSS.* never be undone/),
    ]);
    await stack.expectQuiet(settings(profile("HIPAA")));
  });

  test("keeps every standard, and stays when the resource goes", async () => {
    service.settings.set(PROFILE, { is_enabled: true, compliance_standards: ["NONE"] });
    const stack = await deployed(service, settings(profile("HIPAA")));
    expect(await stack.up(settings(profile("PCI_DSS")))).toMatchObject({
      warnings: expect.arrayContaining([expect.stringMatching(/keeps .*HIPAA/)]),
    });
    expect(await stack.destroy()).toMatchObject({ writes: [], warnings: saying("cannot take that back") });
    expect(service.settings.get(PROFILE)).toEqual({ is_enabled: true, compliance_standards: ["HIPAA", "PCI_DSS"] });
  });

  test("is written last, so that no other failure leaves it on", async () => {
    service.inject({ method: "PATCH", path: /shield_esm/, fault: { status: 400 } });
    await new DirectStack(service).failing.up(settings({ ...profile(), enhancedSecurityMonitoring: true }));
    expect(service.settings.get(PROFILE)).toBeUndefined();
  });

  test.each([
    [{ complianceSecurityProfile: { isEnabled: false } }, "can never be switched off"],
    [{ enhancedSecurityMonitoring: false }, "forces it on"],
    [{ automaticClusterUpdate: { enabled: false } }, "forces it on"],
  ])("once on, makes %j fail with nothing written", async (args, reason) => {
    service.settings.set(PROFILE, { is_enabled: true });
    const failed = await new DirectStack(service).failing.up(settings({ ...args, disableLegacyDbfs: true }));
    expect(failed).toMatchObject({ errors: saying(reason), writes: [] });
  });

  test("does not block the removal of a setting that it has since forced on", async () => {
    service.settings.set(MONITORING, { is_enabled: false });
    const stack = await deployed(service, settings({ enhancedSecurityMonitoring: true }));
    service.settings.set(PROFILE, { is_enabled: true });
    expect(await stack.destroy()).toMatchObject({ writes: [], warnings: saying("forces it on") });
  });
});

test("a setting of the account is reset", async () => {
  const program = one("AccountSettings", "account", { disableLegacyFeatures: true });
  const stack = await deployed(service, program, { env: service.accountEnv });
  expect(service.accountSettings.get("disable_legacy_features")).toEqual({ value: true });
  await stack.destroy();
  expect(service.accountSettings.get("disable_legacy_features")).toBeUndefined();
});

const onAzure = { workspace: { host: "https://adb-1.1.azuredatabricks.net" } };

test.each([
  ["AccountSettings", { acctIpAclEnable: true }, "IpAccess"],
  ["AccountSettings", { enableIpAccessLists: true }, "IpAccess"],
  ["WorkspaceSettings", { ...profile(), enhancedSecurityMonitoring: false }, "forces it on"],
  ["WorkspaceSettings", { ...profile(), automaticClusterUpdate: { enabled: false } }, "forces it on"],
  ["WorkspaceSettings", profile("NONE"), "leave it out"],
  [
    "WorkspaceSettings",
    { complianceSecurityProfile: { isEnabled: false, complianceStandards: ["HIPAA"] } },
    "isEnabled",
  ],
  ["WorkspaceSettings", { ...onAzure, enhancedSecurityMonitoring: true }, "enhancedSecurityCompliance"],
])("preview refuses %s with %j", async (type, args, fix) => {
  const failed = await new DirectStack(service).failing.preview(one(type, "settings", args));
  expect(failed).toMatchObject({ errors: saying(fix), requests: [] });
});

test("preview names what is permanent under the import option too", async () => {
  const args = { complianceSecurityProfile: { isEnabled: true } };
  const { warnings } = await new DirectStack(service).preview((declare) =>
    declare("WorkspaceSettings", "settings", args, { import: "settings" }),
  );
  expect(warnings).toContainEqual(expect.stringContaining("can never be undone"));
});
