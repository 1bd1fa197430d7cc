// Which types an export covers, and in which file of a project each goes. The order is that of the surveys and of the
// program: a type comes after those that it lies in or refers to.
import type { ExportedType } from "./exported-type";
import type { Kind } from "./selection";
import * as account from "./surveys/account";
import { clusters } from "./surveys/clusters";
import { elastigroups } from "./surveys/elastigroups";
import { grants } from "./surveys/grants";
import { jobs } from "./surveys/jobs";
import { entitlements, groups, members, servicePrincipals, users } from "./surveys/people";
import { permissions } from "./surveys/permissions";
import { pipelines } from "./surveys/pipelines";
import { policies } from "./surveys/policies";
import { pools } from "./surveys/pools";
import { federationPolicies, instanceProfiles, roles, ruleSets } from "./surveys/roles";
import { secretAcls, secretScopes } from "./surveys/secret-scopes";
import { dataObjects, externalStorage } from "./surveys/securables";
import { accountSettings, ipAccess, workspaceConf, workspaceSettings } from "./surveys/settings";
import { alerts, dashboards, queries, warehouses } from "./surveys/sql";

export interface AreaPlan {
  /** The name of its file. */
  readonly name: string;
  /** Its types, by the word that `--only` takes for them. */
  readonly kinds: Readonly<Partial<Record<Kind | "elastigroups", readonly ExportedType[]>>>;
}

const principals = [users, servicePrincipals, groups, members];

export const WORKSPACE_AREAS: readonly AreaPlan[] = [
  { name: "people", kinds: { people: [...principals, entitlements, instanceProfiles, roles] } },
  { name: "storage", kinds: { storage: externalStorage } },
  { name: "catalogs", kinds: { catalogs: dataObjects } },
  { name: "grants", kinds: { grants: [grants] } },
  { name: "compute", kinds: { pools: [pools], policies: [policies], clusters: [clusters] } },
  { name: "sql", kinds: { warehouses: [warehouses], queries: [queries], alerts: [alerts], dashboards: [dashboards] } },
  { name: "pipelines", kinds: { pipelines: [pipelines] } },
  { name: "jobs", kinds: { jobs: [jobs] } },
  { name: "permissions", kinds: { permissions: [permissions] } },
  { name: "secret-scopes", kinds: { secrets: [secretScopes, secretAcls] } },
  { name: "settings", kinds: { settings: [workspaceSettings, workspaceConf, ipAccess] } },
];

export const ACCOUNT_AREAS: readonly AreaPlan[] = [
  { name: "people", kinds: { people: [...principals, roles, ruleSets, federationPolicies] } },
  { name: "networking", kinds: { networking: account.networking } },
  { name: "workspaces", kinds: { workspaces: account.workspaces } },
  { name: "metastores", kinds: { metastores: [account.metastores] } },
  { name: "assignments", kinds: { assignments: account.assignments } },
  { name: "settings", kinds: { settings: [accountSettings, ipAccess] } },
];

export const SPOT_AREAS: readonly AreaPlan[] = [{ name: "elastigroups", kinds: { elastigroups: [elastigroups] } }];

const CODE = "It is code or data, which belongs in a repository and is deployed from there.";
const SHOWN_ONCE = "Its value is shown only when it is made.";
const IN_AZURE = "It is an object of Azure Resource Manager, and not of a workspace or an account.";

/** Why each of the other types in the registry is not exported. */
export const NOT_EXPORTED: Readonly<Record<string, string>> = {
  AccessConnector: IN_AZURE,
  AzureWorkspace: IN_AZURE,
  Directory: CODE,
  Notebook: CODE,
  VolumeFile: CODE,
  WorkspaceFile: CODE,
  WorkspaceFolder: CODE,
  Library: "A cluster's libraries are exported as its argument.",
  Secret: "Its value cannot be read.",
  ServicePrincipalSecret: SHOWN_ONCE,
  Token: SHOWN_ONCE,
};

/** What a whole export says of those. */
export const NOT_EXPORTED_NOTES = {
  workspace: "Notebooks, files, tokens, and grants on tables and functions are never exported.",
  account: "The secrets of service principals, and what is made in Azure, are never exported.",
};
