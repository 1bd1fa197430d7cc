import _ from "lodash";
import { z } from "zod";
import { handleActor } from "../catalog/actor";
import { find, locate } from "../catalog/lookup";
import { requirePrivilege } from "../catalog/rights";
import { catalogRoute } from "../catalog/routes";
import type { Securable } from "../catalog/securable";
import type { CatalogCall } from "../catalog/store";
import { unityCatalogOf } from "../catalog/unity-catalog";
import { flag, readFields } from "../kernel/fields";
import type { Kernel } from "../kernel/kernel";
import { invalidParameter, refusal, Reply } from "../kernel/reply";
import { MAX_KEPT_BYTES } from "../kernel/request";
import type { Service } from "../kernel/service";
import type { Workspace } from "../kernel/workspace";
import { type Content, contentOf, deleteDirectory, deleteFile, getFile, putFile, type StoredFile } from "./store";

const switches = {
  emptyVolumeDirectoriesStay: "A directory in a volume stays, and is listed, after the last file in it is deleted.",
};

const MAX_UPLOAD_BYTES = 5 * 1024 ** 3;
const FILES = "/api/2.0/fs/files/Volumes/*path";
const NO_CONTENT = new Reply(204);

/** Each takes a full path, such as `/Volumes/main/default/libs/etl.whl`. */
export interface VolumeFileHandles {
  /** The full paths of the files in all volumes, sorted. */
  paths(): string[];
  get(path: string): StoredFile;
  put(path: string, content: string | Buffer): void;
  delete(path: string): void;
}

/** The volume's full name and the path inside it, from what follows `/Volumes/`. */
function split(path: string): [volume: string, path: string] {
  const steps = _.compact(path.split("/"));
  if (steps.length < 4) throw invalidParameter("The path must name a file or a directory inside a volume.");
  return [steps.slice(0, 3).join("."), steps.slice(3).join("/")];
}

function entryOf({ actor, metastore, params }: CatalogCall, privilege: string): [Securable, string] {
  const [name, path] = split(params.path ?? "");
  const volume = find(actor, metastore, ["volume"], name);
  requirePrivilege(actor, volume, privilege);
  return [volume, path];
}

function sentIn({ upload, bytes }: CatalogCall): Content {
  if (!upload) throw invalidParameter("The content must be sent as application/octet-stream.");
  if (upload.size > MAX_UPLOAD_BYTES) throw refusal(413, "BAD_REQUEST", "The request body is over 5 GiB.");
  return upload.size > MAX_KEPT_BYTES ? upload : { ...upload, bytes };
}

function headersOf({ size, modifiedAt }: StoredFile): Record<string, string> {
  return {
    "content-type": "application/octet-stream",
    "content-length": String(size),
    "last-modified": new Date(modifiedAt).toUTCString(),
  };
}

function addRoutes(kernel: Kernel): void {
  const on = kernel.switches(switches);
  const route = catalogRoute(unityCatalogOf(kernel));
  route(`HEAD ${FILES}`, (call) => new Reply(200, "", headersOf(getFile(...entryOf(call, "READ_VOLUME")))));
  route(`GET ${FILES}`, (call) => {
    const file = getFile(...entryOf(call, "READ_VOLUME"));
    if (file.bytes) return new Reply(200, file.bytes, headersOf(file));
    throw refusal(501, "NOT_IMPLEMENTED", "The emulator keeps only the size and the hash of a file this large.");
  });
  route(`PUT ${FILES}`, (call) => {
    const [volume, path] = entryOf(call, "WRITE_VOLUME");
    const { overwrite } = readFields(z.object({ overwrite: flag.default(true) }), call.query);
    if (!overwrite && volume.data.has(path))
      throw refusal(409, "ALREADY_EXISTS", "The file being created already exists.");
    putFile(volume, path, { ...sentIn(call), modifiedAt: kernel.clock.now() });
    return NO_CONTENT;
  });
  route(`DELETE ${FILES}`, (call) => {
    deleteFile(...entryOf(call, "WRITE_VOLUME"), on.emptyVolumeDirectoriesStay);
    return NO_CONTENT;
  });
  route("DELETE /api/2.0/fs/directories/Volumes/*path", (call) => {
    deleteDirectory(...entryOf(call, "WRITE_VOLUME"));
    return NO_CONTENT;
  });
}

function handlesOf(kernel: Kernel, workspace: Workspace): VolumeFileHandles {
  const unity = unityCatalogOf(kernel);
  const at = (fullPath: string): [Securable, string] => {
    const [name, path] = split(fullPath.replace(/^\/Volumes\//, ""));
    return [locate(handleActor(unity), unity.requireAttachedTo(workspace), ["volume"], name), path];
  };
  const pathsIn = ({ type, fullName, data }: Securable): string[] =>
    type === "volume" ? [...data].map((path) => `/Volumes/${fullName.replaceAll(".", "/")}/${path}`) : [];
  return {
    paths: () => (unity.attachedTo(workspace)?.tree() ?? []).flatMap(pathsIn).sort(),
    get: (path) => getFile(...at(path)),
    put: (path, content) =>
      putFile(...at(path), { ...contentOf(Buffer.from(content)), modifiedAt: kernel.clock.now() }),
    delete: (path) => deleteFile(...at(path), kernel.switches(switches).emptyVolumeDirectoriesStay),
  };
}

/** The Files API, on the volumes of Unity Catalog. Its list of a directory is among that service's routes. */
export const volumeFiles = {
  switches,
  start(kernel: Kernel) {
    addRoutes(kernel);
    return { workspaceHandles: (workspace: Workspace) => ({ volumeFiles: handlesOf(kernel, workspace) }) };
  },
} satisfies Service;
