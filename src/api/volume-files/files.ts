import { z } from "zod";
import { isMissing } from "../databricks";
import { ServiceError } from "../errors";
import { type Http, path } from "../http";
import { unlessMissing } from "../missing";
import type { Upload } from "../upload";

/** The most that one call of the Files API takes. */
export const MAX_FILE_BYTES = 5 * 1024 ** 3;

const CHECK_PRIVILEGES =
  "Check that the one who deploys has USE CATALOG, USE SCHEMA, READ VOLUME and WRITE VOLUME there, and may reach the workspace.";

/** A file or a directory in a volume. */
export interface VolumeEntry {
  /** Such as `sales.raw.inbox`. */
  readonly volume: string;
  /** From the top of the volume, with no slash at either end. */
  readonly path: string;
}

export interface FileStatus {
  readonly size: number;
  /** As the service writes it, which is to the second. */
  readonly lastModified: string;
}

const DirectoryPage = z.object({ contents: z.array(z.unknown()).nullish(), next_page_token: z.string().nullish() });

function routeOf(kind: "files" | "directories", entry: VolumeEntry): string {
  const steps = [...entry.volume.split("."), ...entry.path.split("/")];
  return `/api/2.0/fs/${kind}/Volumes${steps.map((step) => path`/${step}`).join("")}`;
}

/** It downloads nothing. A volume that is not there looks the same as a missing file, so find the volume first. */
export async function fileStatus(http: Http, file: VolumeEntry): Promise<FileStatus | undefined> {
  // The length of a compressed answer would not be that of the file.
  const call = { method: "HEAD", path: routeOf("files", file), headers: { "accept-encoding": "identity" } } as const;
  // The answer to a HEAD has no body, and so neither an error code nor a reason.
  const answer = await http.send(call).catch((error: unknown) => {
    if (!(error instanceof ServiceError)) throw error;
    if (error.status === 404) return undefined;
    if (error.status === 403) error.message = `${error.message.replace(/\.$/, "")}. ${CHECK_PRIVILEGES}`;
    throw error;
  });
  if (!answer) return undefined;
  const [size, lastModified] = [answer.headers.get("content-length"), answer.headers.get("last-modified")];
  if (size !== null && lastModified !== null) return { size: Number(size), lastModified };
  throw new Error(`HEAD ${http.origin}${call.path} gave no size or no time. Check that no proxy answers in its place.`);
}

/** Makes missing directories too. Without `overwrite`, a repeat would be refused, so a lost answer throws `LostAnswer`. */
export async function uploadFile(http: Http, file: VolumeEntry, upload: Upload, overwrite: boolean): Promise<void> {
  await http.send({ method: "PUT", path: routeOf("files", file), query: { overwrite }, upload, once: !overwrite });
}

/** Gives whether there was a file to delete. */
export async function deleteFile(http: Http, file: VolumeEntry): Promise<boolean> {
  return (await unlessMissing(isMissing, http.send({ method: "DELETE", path: routeOf("files", file) }))) !== undefined;
}

/** Deletes the directories above a path, from the innermost up to the first that holds anything. */
export async function deleteEmptyParents(http: Http, file: VolumeEntry): Promise<void> {
  const steps = file.path.split("/");
  for (let depth = steps.length - 1; depth > 0; depth--) {
    const route = routeOf("directories", { ...file, path: steps.slice(0, depth).join("/") });
    const state = await stateOfDirectory(http, route);
    if (state === "used") return;
    if (state === "missing") continue;
    try {
      await http.send({ method: "DELETE", path: route });
    } catch (error) {
      // Someone may have filled or deleted it meanwhile, and the words for those refusals are not documented.
      if ((await stateOfDirectory(http, route)) === "empty") throw error;
    }
  }
}

async function stateOfDirectory(http: Http, route: string): Promise<"missing" | "empty" | "used"> {
  const list = http.json({ method: "GET", path: route, query: { page_size: 10 } }, DirectoryPage);
  const page = await unlessMissing(isMissing, list);
  if (!page) return "missing";
  // A page may be empty although more follows.
  return page.contents?.length || page.next_page_token ? "used" : "empty";
}
