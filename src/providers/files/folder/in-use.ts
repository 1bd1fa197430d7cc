import { counted } from "../../../resources/files/folder/manifest";
import { keptFor, leadsTo, type RemovingStep } from "../../file-in-use";
import type { Upload } from "./uploads";

/** The uploads that can go. */
export function withoutThoseInUse(step: RemovingStep, root: string, uploads: readonly Upload[]): Upload[] {
  const kept = new Set<Upload>();
  for (const [subject, values] of step.outgoingValues) {
    const used = uploads.filter(({ target }) => values.some((value) => leadsTo(value, `${root}/${target}`)));
    if (used.length === 0) continue;
    for (const upload of used) kept.add(upload);
    step.warn(keptFor(subject, `${counted(used.map(({ target }) => target))} in ${root}`));
  }
  return uploads.filter((upload) => !kept.has(upload));
}
