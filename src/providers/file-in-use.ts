// A deploy succeeds although a running cluster or pipeline has put off its change. Such an object needs its old files
// whenever the service restarts it, so they are not deleted.
import { plainPath } from "../resources/files/path";
import type { DeleteStep } from "./handler";

export type RemovingStep = Pick<DeleteStep<unknown, unknown>, "outgoingValues" | "warn">;

/** Whether the file at this path must stay. If so, a warning says why. */
export function staysInUse(step: RemovingStep, path: string): boolean {
  const [user] = [...step.outgoingValues].find(([, values]) => values.some((value) => leadsTo(value, path))) ?? [];
  if (user !== undefined) step.warn(keptFor(user, path));
  return user !== undefined;
}

export function keptFor(user: string, what: string): string {
  return `keeps ${what}, which ${user} uses until its pending change is made. After that, what was kept can be deleted by hand.`;
}

/** Whether a setting names a file, as `-r /Workspace/etl/requirements.txt` does, or a directory or a glob around it. */
export function leadsTo(value: string, path: string): boolean {
  const [text, file] = [value.toLowerCase(), path.toLowerCase()];
  return (
    text.includes(file) ||
    (text.startsWith("/") && file.startsWith(`${plainPath(value.replace(/\*+$/, "")).toLowerCase()}/`))
  );
}
