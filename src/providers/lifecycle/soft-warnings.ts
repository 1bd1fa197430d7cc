import { get, isEqual } from "lodash";
import type { Runtime } from "../../api/runtime";
import type { JsonObject } from "../../diff";
import { ALLOWED_WORDS, softFindings } from "../../resources/core";
import type { Operation } from "./operation";

/** The words that config lets through, whether it lists them with commas, with spaces or as JSON. */
export function allowedWordsOf(runtime: Runtime): string[] {
  return runtime.config(ALLOWED_WORDS)?.split(/[\s,"'[\]]+/) ?? [];
}

/** Warns of unknown words and of values past a documented limit. One that was deployed before is not named again. */
export function warnOfSoftRules(op: Operation, deployed: JsonObject | undefined): void {
  const findings = softFindings(
    op.handler.definition.schema,
    op.declaration.args,
    allowedWordsOf(op.deployment.runtime),
  );
  for (const { path, value, message } of findings) {
    if (!isEqual(get(deployed, path), value))
      op.warn(`has ${op.fields([{ path: path.map(String) }])}, which ${message}`);
  }
}
