export const WORKSPACE_KINDS = ["pools", "policies", "clusters", "jobs"] as const;

export type WorkspaceKind = (typeof WORKSPACE_KINDS)[number];

/** What to export. */
export interface Selection {
  readonly spot?: boolean;
  readonly only?: readonly WorkspaceKind[];
  readonly match?: RegExp;
  readonly profile?: string;
}
