import type { Effect, Value } from "../../diff";

/** What `plumbline drift --json` prints. Secrets are masked. */
export interface Report {
  /** How many of the stack's resources are this library's. */
  readonly examined: number;
  /** Those of them that have something to tell, in the order of the state. */
  readonly resources: readonly ResourceReport[];
}

export interface ResourceReport {
  readonly urn: string;
  readonly type: string;
  readonly name: string;
  readonly id: string;
  readonly findings: readonly Finding[];
}

export interface Finding {
  /** A declared value that differs; someone's addition; a missing object; work that a deploy left; what a refresh would warn of; or a failed read. */
  readonly kind: "drift" | "added" | "gone" | "deferred" | "warning" | "error";
  readonly path?: string;
  readonly declared?: Value;
  readonly live?: Value;
  /** What people call an entry that goes by an id, such as a member of a group. */
  readonly name?: string;
  /** What putting it back takes. */
  readonly effect?: Effect;
  readonly message?: string;
}

/** The resources that have a finding of this kind. */
export function having({ resources }: Report, kind: Finding["kind"]): ResourceReport[] {
  return resources.filter(({ findings }) => findings.some((finding) => finding.kind === kind));
}

/** A failed read may hide drift, so it outweighs any that was found. */
export function exitCodeOf(report: Report, { strict }: { readonly strict?: boolean }): 0 | 1 | 2 {
  if (having(report, "error").length > 0) return 1;
  const counted: Finding["kind"][] = strict ? ["drift", "gone", "added"] : ["drift", "gone"];
  return counted.some((kind) => having(report, kind).length > 0) ? 2 : 0;
}
