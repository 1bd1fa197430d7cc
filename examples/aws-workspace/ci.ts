import * as pulumi from "@pulumi/pulumi";
import { Entitlements, FederationPolicy, RuleSet, ServicePrincipal, WorkspaceAssignment } from "pulumi-plumbline";
import { engineers } from "./teams";
import { account, analytics, metastore, workspace } from "./workspace";

const config = new pulumi.Config();

// It is no admin, because everyone who may run jobs as it has all of its rights.
const ci = new ServicePrincipal("ci", { account });
const assignment = new WorkspaceAssignment("ci", { workspace: analytics, principal: ci }, { dependsOn: metastore });
new Entitlements("ci", { workspace, servicePrincipalId: ci.id, workspaceAccess: true }, { dependsOn: assignment });

// A GitHub Actions job in the repository's "prod" environment signs in as it, with no stored secret.
new FederationPolicy("github", {
  servicePrincipal: ci,
  oidcPolicy: {
    issuer: "https://token.actions.githubusercontent.com",
    subject: `repo:${config.require("repository")}:environment:prod`,
    audiences: [account.accountId],
  },
});

new RuleSet("ci", {
  servicePrincipal: ci,
  grantRules: [{ role: "roles/servicePrincipal.user", principals: [engineers.group] }],
});

export const ciClientId = ci.applicationId;
