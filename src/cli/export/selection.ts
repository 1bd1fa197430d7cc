/** What an export of a workspace covers unless it is told otherwise. */
export const DEFAULT_KINDS = ["pools", "policies", "clusters", "jobs"] as const;

/** The words that `--only` takes for a workspace. */
export const WORKSPACE_KINDS = [
  ...DEFAULT_KINDS,
  "pipelines",
  "warehouses",
  "queries",
  "alerts",
  "dashboards",
  "storage",
  "catalogs",
  "grants",
  "people",
  "permissions",
  "secrets",
  "settings",
] as const;

/** The words that `--only` takes with `--account`. */
export const ACCOUNT_KINDS = ["people", "networking", "workspaces", "metastores", "assignments", "settings"] as const;

export type Kind = (typeof WORKSPACE_KINDS | typeof ACCOUNT_KINDS)[number];

/** Leaves out the objects whose name matches, of one type or of all. */
export interface Exclusion {
  readonly type?: string;
  readonly name: RegExp;
}

/** What to export, and how. */
export interface Selection {
  readonly spot?: boolean;
  readonly account?: boolean;
  readonly all?: boolean;
  readonly only?: readonly Kind[];
  readonly match?: RegExp;
  readonly exclude?: readonly Exclusion[];
  readonly protect?: boolean;
  readonly profile?: string;
}
