// The outputs `uploads` and `leftovers` record what a folder has put into the workspace, an object to a line:
// `<id> <time> <hash> <fingerprint> <target>`, with `-` for what is not known. It is a stored format.
import { sortBy } from "lodash";
import type { ObjectStatus } from "../../../api/files/objects";
import type { Value } from "../../../diff";
import { linesOf } from "../../../resources/files/folder/manifest";

export interface Upload {
  /** The path from the folder. */
  readonly target: string;
  /** The object's id. It is absent if a failure came between the upload and the list after it. */
  readonly id?: string;
  /** The time of change that the object showed when it was last known to hold the upload. */
  readonly time?: string;
  /** The manifest's hash of what was uploaded. It is absent if the upload may not have been carried out. */
  readonly hash?: string;
  /** What a download comes to, where that is not the hash. */
  readonly fingerprint?: string;
}

export function formatUploads(uploads: readonly Upload[]): string {
  return sortBy(uploads, "target")
    .map(({ id = "-", time = "-", hash = "-", fingerprint = "-", target }) =>
      [id, time, hash, fingerprint, target].join(" "),
    )
    .join("\n");
}

export function parseUploads(stored: Value): Upload[] {
  return linesOf(stored as string | undefined).map((line) => {
    const words = line.split(" ");
    const [id, time, hash, fingerprint] = words.slice(0, 4).map((word) => (word === "-" ? undefined : word));
    return { id, time, hash, fingerprint, target: words.slice(4).join(" ") };
  });
}

/** The record of an upload that this object is known to hold. */
export function seenAs(upload: Upload, { object_id, modified_at }: ObjectStatus): Upload {
  return { ...upload, id: object_id, time: modified_at?.toString() };
}

/** Whether an object is the one that was uploaded, edited or not, and no later one of its name. */
export function isObjectOf({ id }: Upload, status: ObjectStatus | undefined): status is ObjectStatus {
  if (status?.object_type !== "FILE" && status?.object_type !== "NOTEBOOK") return false;
  return id === undefined || id === status.object_id;
}
