import * as pulumi from "@pulumi/pulumi";
import {
  IpAccess,
  NetworkPolicy,
  PrivateEndpointRule,
  WorkspaceConf,
  WorkspaceNetwork,
  WorkspaceSettings,
} from "pulumi-plumbline";
import { account, analytics, connectivity, workspace } from "./workspace";

const config = new pulumi.Config();

// The deploy fails, and leaves the workspace reachable, if its own address is in neither list.
new IpAccess("analytics", {
  workspace,
  enabled: true,
  lists: [
    { label: "office", listType: "ALLOW", ipAddresses: config.requireObject<string[]>("officeAddresses") },
    { label: "ci", listType: "ALLOW", ipAddresses: config.requireObject<string[]>("ciAddresses") },
  ],
});

new WorkspaceConf("analytics", {
  workspace,
  customConfig: { maxTokenLifetimeDays: 30, enableVerboseAuditLogs: true, enableResultsDownloading: false },
});

new WorkspaceSettings("analytics", {
  workspace,
  disableLegacyAccess: true,
  disableLegacyDbfs: true,
  restrictWorkspaceAdmins: { status: "RESTRICT_TOKENS_AND_JOB_RUN_AS" },
});

const allowedDomains = config.getObject<string[]>("allowedDomains") ?? ["pypi.org", "files.pythonhosted.org"];
const policy = new NetworkPolicy("analytics", {
  account,
  egress: {
    networkAccess: {
      restrictionMode: "RESTRICTED_ACCESS",
      allowedInternetDestinations: allowedDomains.map((destination) => ({ destination })),
    },
  },
});
new WorkspaceNetwork("analytics", { workspace: analytics, policy });

const privateServices = config.getObject<Record<string, string>>("privateServices") ?? {};
for (const [domainName, endpointService] of Object.entries(privateServices)) {
  new PrivateEndpointRule(domainName, { config: connectivity, endpointService, domainNames: [domainName] });
}
