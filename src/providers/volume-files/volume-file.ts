// The Files API knows a file only by a path, and that changes when the volume or an ancestor is renamed. So the resource's
// id is the volume's id with the path inside it, state keeps the volume's lineage, and the volume is sought by id before
// any call. The API shows no hash either. State keeps the size and time that the last upload gave, beside the hash of
// what was sent: while they stand, the file holds that content.
import { KINDS } from "../../api/catalog/kinds";
import { idOf, type Lineage, lineageOf, locate } from "../../api/catalog/lineage";
import { isNameTaken, type UnityCatalog } from "../../api/catalog/unity-catalog";
import type { Upload } from "../../api/upload";
import {
  deleteEmptyParents,
  deleteFile,
  type FileStatus,
  fileStatus,
  uploadFile,
  type VolumeEntry,
} from "../../api/volume-files/files";
import { compact, holdsUnknown, type JsonObject, UNKNOWN } from "../../diff";
import { LINEAGE } from "../../resources/catalog/securable";
import { type Address, plainAddress, volumePathOf } from "../../resources/volume-files/address";
import { type VolumeFileDeclaration, volumeFileDefinition } from "../../resources/volume-files/volume-file";
import { inMetastore } from "../catalog/securable";
import { staysInUse } from "../file-in-use";
import { type Handler, Stale, type Step } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { contentOf, hashOf, verified } from "./content";

type FileStep = Step<VolumeFileDeclaration, UnityCatalog>;

/** What state keeps of the last upload. A stored format. */
interface LastUpload extends JsonObject {
  readonly hash: string;
  /** The size and time that the service then showed. */
  readonly seen: string;
}

interface Found {
  readonly volume: Lineage;
  readonly status: FileStatus;
}

export const volumeFile: Handler<VolumeFileDeclaration, UnityCatalog, Found> = {
  definition: volumeFileDefinition,
  scope: inMetastore,
  incarnation: {
    stored: (outputs) => (outputs.upload as LastUpload | undefined)?.seen,
    live: ({ status }) => stampOf(status),
  },

  async computed(args) {
    const address = args as unknown as Address;
    const isKnown = !holdsUnknown([args.source, args.content]);
    return {
      contentHash: isKnown ? await hashOf(await contentOf(args)) : UNKNOWN,
      volumePath: volumePathOf(address),
      volumeFullName: plainAddress(address).volumeName,
    };
  },

  async find(step) {
    const volume = await declaredVolume(step);
    return (await fileStatus(step.api.http, entryIn(volume, step))) ? [idIn(volume, step)] : [];
  },

  async completeId(step, given) {
    const id = idIn(await declaredVolume(step), step);
    if (given === id || volumePathOf({ path: given }) === volumePathOf(step.args)) return id;
    throw new Refusal(`cannot adopt ${given}, as it declares ${volumePathOf(step.args)}. Import that path.`);
  },

  async read(step, id) {
    const found = await findFile(step, id);
    if (!found) return undefined;
    const { volume, status } = found;
    const { volumeName, volumeId, path } = step.args;
    if (volume.fullName !== volumeName) noticeOtherName(step, volume);
    const last = step.outputs.upload as LastUpload | undefined;
    const contentHash = last?.seen === stampOf(status) ? last.hash : stampOf(status);
    return { value: compact({ volumeName, volumeId, path, contentHash }), outputs: lineageOutput(volume), raw: found };
  },

  async create(step) {
    const volume = await declaredVolume(step);
    const [id, file, content] = [idIn(volume, step), entryIn(volume, step), await declaredContent(step)];
    // A full path that follows a renamed volume is a replacement, whose old and new files are one and the same.
    const isOwn = step.namesakes.includes(id);
    await step.once(async () => {
      await uploadFile(step.api.http, file, content, isOwn).catch((error: unknown) => {
        // The other conflict is with a directory, and no second look would change that.
        throw isNameTaken(error) && error.code !== "RESOURCE_CONFLICT" ? new Stale(error.message) : error;
      });
      return id;
    });
    step.made(id, lineageOutput(volume));
    return { id, outputs: await confirmUpload(step, volume, content) };
  },

  async update(step) {
    if (!step.edits.some(({ path: [field] }) => field === "contentHash")) return { settled: step.edits };
    const { volume } = step.live.raw;
    const content = await declaredContent(step);
    // If the upload fails, either content may be there, perhaps with the same size and time.
    step.remember({ upload: undefined });
    await uploadFile(step.api.http, entryIn(volume, step), content, true);
    return { outputs: await confirmUpload(step, volume, content), settled: step.edits };
  },

  async delete(step) {
    const volume = await storedVolume(step);
    if (!volume) return;
    const file = entryIn(volume, step);
    if (staysInUse(step, `/Volumes/${file.volume.replaceAll(".", "/")}/${file.path}`)) return;
    if (!(await deleteFile(step.api.http, file))) {
      const now = await storedVolume(step);
      if (now && now.fullName !== volume.fullName) throw new Error("its volume is being renamed. Try again.");
    }
    // An empty directory would count as contents, and keep a managed volume from being deleted.
    await deleteEmptyParents(step.api.http, file);
  },
};

const idIn = (volume: Lineage, { args }: FileStep): string => `${idOf(volume)}/${args.path}`;
const entryIn = ({ fullName }: Lineage, { args }: FileStep): VolumeEntry => ({ volume: fullName, path: args.path });
const stampOf = ({ size, lastModified }: FileStatus): string => `${size} bytes, ${lastModified}`;
const lineageOutput = (volume: Lineage): JsonObject => ({ [LINEAGE]: volume as unknown as JsonObject });

/** Whichever volume has the declared name now. */
async function declaredVolume({ api, args: { volumeName = "" } }: FileStep): Promise<Lineage> {
  await api.metastore({ mayBeNew: true });
  const volume = await api.get(KINDS.volume, volumeName);
  if (volume) return lineageOf(api, KINDS.volume, volume);
  throw new Refusal(
    `has no volume: there is none named ${volumeName}. Check the name. If this program makes or renames it, pass that ` +
      `resource as volume.`,
  );
}

/** The volume that holds the file, under whatever name it has now, or `undefined` if it is surely gone. */
async function storedVolume({ api, args, outputs }: FileStep, mayUseCache = false): Promise<Lineage | undefined> {
  const stored = outputs[LINEAGE] as unknown as Lineage | undefined;
  if (!stored) throw new Refusal("has a state that does not say which volume holds it. Restore that state.");
  const volume = await locate(api, KINDS.volume, stored, { declaredName: args.volumeName, mayUseCache });
  return volume && { ...stored, fullName: volume.full_name };
}

async function findFile(step: FileStep, id: string): Promise<Found | undefined> {
  const lookIn = async (volume: Lineage | undefined): Promise<Found | undefined> => {
    const status = volume && idIn(volume, step) === id && (await fileStatus(step.api.http, entryIn(volume, step)));
    return status ? { volume, status } : undefined;
  };
  if (step.phase === "adopt") return lookIn(await declaredVolume(step));
  const volume = await storedVolume(step, step.phase === "read");
  const found = await lookIn(volume);
  if (found || !volume) return found;
  // The volume may have been renamed between the two calls.
  const now = await storedVolume(step);
  return now?.fullName === volume.fullName ? undefined : lookIn(now);
}

/** The volume does not have the declared name. Either someone has renamed it, or the program means another volume. */
function noticeOtherName(step: FileStep, volume: Lineage): void {
  const { args, applied = args } = step;
  const { volumeName = "" } = args;
  if (volumeName === applied.volumeName) {
    const path = volumePathOf({ ...args, volumeName: volume.fullName });
    step.warn(
      `is now at ${path}, as its volume or an ancestor has been renamed. Declare the new name, or rename that back.`,
    );
    return;
  }
  throw new Refusal(
    `is in the volume ${volume.fullName}, which has not been renamed to ${volumeName}. Nothing was written. To move the ` +
      `file, deploy with --replace and its URN.`,
  );
}

async function declaredContent({ args, declared }: FileStep): Promise<Upload> {
  return verified(await contentOf(args), declared.contentHash as string);
}

/** Gives the outputs for a file that was just uploaded. */
async function confirmUpload(step: FileStep, volume: Lineage, { size }: Upload): Promise<JsonObject> {
  const status = await fileStatus(step.api.http, entryIn(volume, step));
  if (status?.size !== size) {
    const shown = status ? `${status.size} bytes in place of ${size}` : "no file";
    throw new Error(
      `it was uploaded, but the volume shows ${shown}. Check what else writes there, and deploy with --refresh.`,
    );
  }
  return { ...lineageOutput(volume), upload: { hash: step.declared.contentHash, seen: stampOf(status) } };
}
