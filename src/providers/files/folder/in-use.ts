import { counted } from "../../../resources/files/folder/manifest";
import { plainPath } from "../../../resources/files/path";
import type { DeleteStep } from "../../handler";
import type { Upload } from "./uploads";

/**
 * The uploads that can go. A deploy succeeds although a running cluster or pipeline has put off its change, and such an
 * object needs its old files whenever the service restarts it.
 */
export function withoutThoseInUse(
  step: Pick<DeleteStep<unknown, unknown>, "outgoingValues" | "warn">,
  root: string,
  uploads: readonly Upload[],
): Upload[] {
  const kept = new Set<Upload>();
  for (const [subject, values] of step.outgoingValues) {
    const used = uploads.filter(({ target }) => values.some((value) => leadsTo(value, `${root}/${target}`)));
    if (used.length === 0) continue;
    for (const upload of used) kept.add(upload);
    step.warn(
      `keeps ${counted(used.map(({ target }) => target))} in ${root}, which ${subject} uses until its pending change ` +
        `is made. After that, what was kept can be deleted in the workspace.`,
    );
  }
  return uploads.filter((upload) => !kept.has(upload));
}

/** Whether a setting names a file, as `-r /Workspace/etl/requirements.txt` does, or a directory or a glob around it. */
function leadsTo(value: string, path: string): boolean {
  const [text, file] = [value.toLowerCase(), path.toLowerCase()];
  return (
    text.includes(file) ||
    (text.startsWith("/") && file.startsWith(`${plainPath(value.replace(/\*+$/, "")).toLowerCase()}/`))
  );
}
