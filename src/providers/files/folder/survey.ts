import { posix } from "node:path";
import type { ObjectStatus, WorkspaceObjects } from "../../../api/files/objects";
import type { JsonObject } from "../../../diff";
import type { FolderDeclaration } from "../../../resources/files/folder/folder";
import { type FolderFile, parseManifest } from "../../../resources/files/folder/manifest";
import type { Step } from "../../handler";
import { concurrently } from "./concurrently";
import { Listing, nameOf } from "./listing";
import { fingerprintOf, formOf } from "./local-content";
import { formatUploads, isObjectOf, parseUploads, seenAs, type Upload } from "./uploads";

export type FolderStep = Step<FolderDeclaration, WorkspaceObjects>;

/** A folder's manifest, its record of uploads and the workspace, side by side. */
export interface Survey {
  readonly files: readonly FolderFile[];
  /** The files that the workspace lacks, or holds with other content. */
  readonly outdated: readonly FolderFile[];
  readonly listing: Listing;
  /** By target. It has the leftovers too, and is kept up to date as files are uploaded. */
  readonly uploads: Map<string, Upload>;
}

/** Lists the folder, and downloads only what shows another time of change than before, or none. */
export async function survey(step: FolderStep, root: string): Promise<Survey> {
  const files = parseManifest(step.args.manifest);
  const recorded = parseUploads(step.outputs.uploads);
  // The leftovers are an input of the companion, so a refresh that changed them would bring on an update.
  const leftovers = step.phase === "read" ? [] : parseUploads(step.outputs.leftovers);
  const targets = [...files, ...recorded, ...leftovers].map(({ target }) => target);
  const listing = await Listing.around(step.api, root, targets);

  const standing = leftovers.filter((upload) => isObjectOf(upload, listing.at(upload.target)));
  const uploads = new Map([...standing, ...recorded].map((upload) => [upload.target, upload]));
  followChangesOfCase(files, uploads, listing);

  const isCurrent = await concurrently(files, async (file) => {
    const [upload, status] = [uploads.get(file.target), listing.at(file.target)];
    if (upload?.hash !== file.hash || !canOverwrite(file, status)) return false;
    if (!(await stillHolds(step, file, upload, status))) return false;
    uploads.set(file.target, seenAs(upload, status));
    return true;
  });
  return { files, outdated: files.filter((_file, index) => !isCurrent[index]), listing, uploads };
}

/** An upload keeps an object's type, and the case of its name. */
export function canOverwrite(file: FolderFile, status: ObjectStatus | undefined): status is ObjectStatus {
  return status?.object_type === typeOf(file) && nameOf(status) === posix.basename(file.target);
}

export function typeOf({ isNotebook }: FolderFile): string {
  return isNotebook ? "NOTEBOOK" : "FILE";
}

/** The fingerprint of what an object holds, unless it is too large to download. */
export async function liveFingerprint(
  { api }: FolderStep,
  file: FolderFile,
  status: ObjectStatus,
): Promise<string | undefined> {
  const { format } = formOf(file);
  const bytes = await api.download(status, format === "RAW" ? "AUTO" : format);
  return bytes && fingerprintOf(new Blob([bytes]), { format, language: status.language });
}

/** The uploads that the manifest no longer has, and that are still there. */
export function leftoversOf({ files, uploads, listing }: Survey): Upload[] {
  const targets = new Set(files.map(({ target }) => target));
  return [...uploads.values()].flatMap((upload) => {
    const status = listing.at(upload.target);
    return !targets.has(upload.target) && isObjectOf(upload, status)
      ? { target: upload.target, id: status.object_id }
      : [];
  });
}

export function outputsOf(surveyed: Survey): JsonObject {
  const own = surveyed.files.flatMap(({ target }) => surveyed.uploads.get(target) ?? []);
  return { uploads: formatUploads(own), leftovers: formatUploads(leftoversOf(surveyed)) };
}

async function stillHolds(step: FolderStep, file: FolderFile, upload: Upload, status: ObjectStatus): Promise<boolean> {
  const { id, time } = seenAs(upload, status);
  const looksUntouched = id === upload.id && time === upload.time;
  if (looksUntouched && time !== undefined) return true;
  const live = await liveFingerprint(step, file, status);
  return live === undefined ? looksUntouched : live === (upload.fingerprint ?? upload.hash);
}

/** After `ETL/` is renamed to `etl/`, the new path may lead to the old object, which must not be taken for a leftover. */
function followChangesOfCase(files: readonly FolderFile[], uploads: Map<string, Upload>, listing: Listing): void {
  const wanted = new Map(files.map(({ target }) => [target.toLowerCase(), target]));
  for (const upload of [...uploads.values()]) {
    const target = wanted.get(upload.target.toLowerCase());
    if (target === undefined || target === upload.target || !isObjectOf(upload, listing.at(target))) continue;
    uploads.delete(upload.target);
    uploads.set(target, { ...upload, target });
  }
}
