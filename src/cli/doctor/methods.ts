import { describe } from "../../api/sign-in/choice";
import type { Diagnosis } from "../../api/sign-in/diagnosis";
import type { Finding } from "./findings";

/** How a deploy would sign in, and which setting asks for that. */
export function methodsOf({ methods }: Diagnosis): string {
  const names = methods.map(describe).join(", ");
  if (methods.length === 0) return "none";
  if (methods.length > 1 && methods.at(-1)?.from) return `it tries in turn ${methods.map(describe).join("; ")}`;
  return methods.some(({ from }) => from) ? names : `no credentials are set, so it tries ${names}`;
}

/** Why earlier sources were not used. An attempt that found no credentials gives these reasons itself. */
export function skippedSources(reasons: readonly string[], attempt?: Finding): Finding[] {
  const untold = reasons.filter((reason) => !attempt?.text.includes(reason));
  return untold.length > 0 ? [{ subject: "Passed over", text: untold.join("\n") }] : [];
}
