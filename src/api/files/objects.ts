import { posix } from "node:path";
import PQueue from "p-queue";
import { z } from "zod";
import { isMissing } from "../databricks";
import { ServiceError } from "../errors";
import type { Call, Http } from "../http";
import { unlessMissing } from "../missing";
import { perClient } from "../per-client";

const BASE = "/api/2.0/workspace";

/** Larger files can be uploaded, but not read back. */
const MAX_EXPORT_BYTES = 10 * 1024 * 1024;

/** What a directory holds may be on its way out in the same deploy, with no dependency to say so. */
const EMPTYING_SECONDS = 3;

const Status = z.object({
  object_type: z.string(),
  object_id: z.union([z.string(), z.number().transform(String)]),
  path: z.string(),
  language: z.string().optional(),
  size: z.coerce.number().optional(),
  modified_at: z.coerce.number().optional(),
});

export type ObjectStatus = z.infer<typeof Status>;

export interface Upload {
  readonly content: Blob;
  readonly format: string;
  readonly language?: string;
  readonly overwrite: boolean;
}

/** The directories, notebooks and files of a workspace. */
export class WorkspaceObjects {
  /** Parallel calls have left two folders of one name side by side. */
  private readonly makingDirectories = new PQueue({ concurrency: 1 });

  constructor(private readonly http: Http) {}

  status(path: string): Promise<ObjectStatus | undefined> {
    const call = { method: "GET", path: `${BASE}/get-status`, query: { path } } as const;
    return unlessMissing(isMissing, this.http.json(call, Status));
  }

  /** What lies directly in a directory. One that is not there holds nothing. */
  async list(path: string): Promise<ObjectStatus[]> {
    const call = { method: "GET", path: `${BASE}/list`, query: { path } } as const;
    const answer = await unlessMissing(
      isMissing,
      this.http.json(call, z.object({ objects: z.array(Status).optional() })),
    );
    return answer?.objects ?? [];
  }

  /** Makes the directory and its parents, unless it is there. Gives whatever is at the path, which may be no directory. */
  makeDirectory(path: string, beforeMaking?: () => void): Promise<ObjectStatus> {
    return this.makingDirectories.add(async () => {
      const found = await this.status(path);
      if (found) return found;
      beforeMaking?.();
      await this.http.send({ method: "POST", path: `${BASE}/mkdirs`, body: { path } });
      return this.http.json({ method: "GET", path: `${BASE}/get-status`, query: { path } }, Status);
    });
  }

  /** The same in one call, for a caller that has seen the path to be free. */
  async makeMissingDirectory(path: string): Promise<void> {
    await this.makingDirectories.add(() => this.http.send({ method: "POST", path: `${BASE}/mkdirs`, body: { path } }));
  }

  /** Goes as a form, since a JSON body is limited to 10 MB. Missing parents are made. */
  async upload(path: string, { content, format, language, overwrite }: Upload): Promise<void> {
    const body = new FormData();
    body.set("path", path);
    body.set("format", format);
    if (language !== undefined) body.set("language", language);
    body.set("overwrite", String(overwrite));
    body.set("content", content, "content");
    const call: Call = { method: "POST", path: `${BASE}/import`, body, once: !overwrite };
    if (await unlessMissing(isMissing, this.http.send(call))) return;
    await this.makeDirectory(posix.dirname(path));
    await this.http.send(call);
  }

  /** The content, or `undefined` if it is too large for the service to give. */
  async download({ path, size = 0 }: ObjectStatus, format: string): Promise<Buffer | undefined> {
    if (size > MAX_EXPORT_BYTES) return undefined;
    const call = { method: "GET", path: `${BASE}/export`, query: { path, format } } as const;
    const raw: Call = {
      ...call,
      query: { ...call.query, direct_download: true },
      headers: { accept: "*/*" },
      expect: "bytes",
    };
    const answer = await unlessMissing(isTooLarge, this.http.send(raw));
    if (!answer?.headers.get("content-type")?.includes("html")) return answer?.body as Buffer | undefined;
    // A web page may be the content, or a gateway's sign-in page. Only the content comes again inside JSON.
    const inJson = await unlessMissing(isTooLarge, this.http.json(call, z.object({ content: z.string().default("") })));
    return inJson && Buffer.from(inJson.content, "base64");
  }

  /** Says whether the object is gone. A directory that holds anything stays, unless `recursive` is set. */
  async remove(path: string, { recursive = false } = {}): Promise<boolean> {
    const retry = { when: isNotEmpty, forSeconds: EMPTYING_SECONDS };
    try {
      await this.http.send({ method: "POST", path: `${BASE}/delete`, body: { path, recursive }, retry });
    } catch (error) {
      if (isNotEmpty(error)) return false;
      if (!isMissing(error)) throw error;
    }
    return true;
  }
}

function isNotEmpty(error: unknown): boolean {
  return error instanceof ServiceError && error.code === "DIRECTORY_NOT_EMPTY";
}

function isTooLarge(error: unknown): boolean {
  if (!(error instanceof ServiceError) || error.status !== 400) return false;
  return error.code === "MAX_NOTEBOOK_SIZE_EXCEEDED" || /\bsize\b.*\bexceed/i.test(error.detail);
}

export const objectsOf = perClient((http) => new WorkspaceObjects(http));
