import { posix } from "node:path";
import { memoize, noop, uniq } from "lodash";
import { LostAnswer, ServiceError } from "../../../api/errors";
import { counted, type FolderFile } from "../../../resources/files/folder/manifest";
import { messageOf } from "../../lifecycle/failure";
import { concurrently } from "./concurrently";
import { fingerprintOf, formOf, load } from "./local-content";
import { obstaclesTo } from "./obstacles";
import { selectFiles } from "./selection";
import { canOverwrite, type FolderStep, liveFingerprint, type Survey } from "./survey";
import { seenAs } from "./uploads";

/** A file whose upload was begun. */
interface Sent {
  readonly file: FolderFile;
  readonly size: number;
  /** The time of change that the object showed before. */
  readonly timeBefore: number | undefined;
}

/** Uploads files, and keeps the survey's record of uploads true, also through a failure. */
export async function uploadFiles(step: FolderStep, surveyed: Survey, files: readonly FolderFile[]): Promise<void> {
  if (files.length === 0) return;
  const obstacles = obstaclesTo(step, surveyed, files);
  const locations = new Map((await selectFiles(step.args)).map(({ name, location }) => [name, location]));
  for (const { path } of obstacles) await step.api.remove(path);

  const transfer = new Transfer(step, surveyed);
  try {
    await concurrently(files, (file) => transfer.send(file, locations.get(file.name)));
  } catch (error) {
    // Whatever this cannot confirm, the next deploy downloads and compares.
    await transfer.confirm().catch(noop);
    throw error;
  }
  const lost = await transfer.confirm();
  if (lost.length > 0)
    throw new Error(`the workspace accepted ${counted(lost)}, but does not show what was uploaded. Deploy again.`);
}

class Transfer {
  private readonly sent: Sent[] = [];

  constructor(
    private readonly step: FolderStep,
    private readonly surveyed: Survey,
  ) {}

  async send(file: FolderFile, location: string | undefined): Promise<void> {
    const { listing, uploads } = this.surveyed;
    const { name, target, hash } = file;
    const local = location === undefined ? undefined : await load({ name, location });
    if (local?.file.hash !== hash)
      throw new Error(`${JSON.stringify(name)} in source changed while the deploy was running. Deploy again.`);
    const { content } = local;
    const fingerprint = file.isNotebook ? await fingerprintOf(content, formOf(file)) : undefined;
    const done = { target, hash, fingerprint };

    const [before, status] = [uploads.get(target), listing.at(target)];
    const existing = canOverwrite(file, status) ? status : undefined;
    // What is adopted, or was sent without an answer, may hold the content already.
    if (existing && !before?.hash && (await liveFingerprint(this.step, file, existing)) === (fingerprint ?? hash)) {
      uploads.set(target, seenAs(done, existing));
      return;
    }

    await this.makeDirectory(posix.dirname(target));
    uploads.set(target, { target });
    try {
      await this.upload(file, content, existing !== undefined);
      uploads.set(target, done);
    } catch (error) {
      // After a refusal, whatever is at the path is as much or as little the folder's as before.
      if (error instanceof ServiceError && error.status < 500) {
        if (before) uploads.set(target, before);
        else uploads.delete(target);
      }
      throw new Error(`${JSON.stringify(name)} was not uploaded. ${messageOf(error)}`, { cause: error });
    }
    this.sent.push({ file, size: content.size, timeBefore: existing?.modified_at });
  }

  /** Lists what was uploaded, to record its ids and times. Gives the names of the files that did not arrive. */
  async confirm(): Promise<string[]> {
    await this.surveyed.listing.read(uniq(this.sent.map(({ file }) => posix.dirname(file.target))));
    return (
      await concurrently(this.sent, async (sent) => ((await this.hasArrived(sent)) ? [] : sent.file.name))
    ).flat();
  }

  private async hasArrived({ file, size, timeBefore }: Sent): Promise<boolean> {
    const { listing, uploads } = this.surveyed;
    const [upload, status] = [uploads.get(file.target), listing.at(file.target)];
    if (!upload || !canOverwrite(file, status)) return false;
    const isNewer = status.modified_at !== undefined && status.modified_at !== timeBefore;
    const isEvident = isNewer && (file.isNotebook || (status.size ?? 0) === size);
    const live = isEvident ? undefined : await liveFingerprint(this.step, file, status);
    const isWrong = !file.isNotebook && !isEvident && (live === undefined ? status.size !== size : live !== file.hash);
    if (isWrong) return false;
    // A notebook is recorded as the service gives it back, so that no rewrite of its own is drift.
    uploads.set(file.target, seenAs({ ...upload, ...(file.isNotebook && live && { fingerprint: live }) }, status));
    return true;
  }

  /** A new file never overwrites, in case someone has taken its path since the list. */
  private async upload(file: FolderFile, content: Blob, overwrite: boolean): Promise<void> {
    const path = this.surveyed.listing.pathOf(file.target);
    try {
      await this.step.api.upload(path, { ...formOf(file), content, overwrite });
    } catch (error) {
      if (overwrite || !(error instanceof LostAnswer)) throw error;
      await this.upload(file, content, true);
    }
  }

  private readonly makeDirectory = memoize(async (directory: string): Promise<void> => {
    const { listing } = this.surveyed;
    if (!listing.contentsOf(directory)) await this.step.api.makeMissingDirectory(listing.pathOf(directory));
  });
}
