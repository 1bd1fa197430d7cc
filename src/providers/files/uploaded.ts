import { objectsOf, type ObjectStatus, type WorkspaceObjects } from "../../api/files/objects";
import { type Edit, holdsUnknown, type JsonObject, UNKNOWN, type Value } from "../../diff";
import { type Definition, documentOf } from "../../resources/core";
import { plainPath } from "../../resources/files/path";
import type { UploadedDeclaration } from "../../resources/files/uploaded";
import { staysInUse } from "../file-in-use";
import type { Handler, Step, Updated, UpdateStep } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { inWorkspace } from "../scopes";
import { hashOf, MIB } from "./content";
import { isDeclaredByAnother, objectAt, objectsIn, type ObjectType, requireType } from "./paths";

/** What sets notebooks and files apart. */
export interface UploadType<Args> {
  readonly definition: Definition<Args>;
  readonly type: ObjectType;
  /** The largest size that the service documents. It may take more. */
  readonly documentedMiB: number;
  /** What to upload. Throws if it is unfit. */
  content(args: Args): Promise<Blob>;
  form(args: Args): { readonly format: string; readonly language?: string };
  /** For content that the service rewrites: the part that it is known to keep as it is. Default: every byte. */
  essence?(content: string, args: Args): string;
}

/** The output that ties what was uploaded to what the service made of it, so that no rewrite of its own is drift. */
interface LastUpload extends JsonObject {
  readonly hash: string;
  readonly seen: string;
}

export interface Snapshot {
  readonly status: ObjectStatus;
  /** The hash of what the workspace holds or, where that is too large to fetch, its size and last change. */
  readonly seen: string;
  readonly isFetched: boolean;
}

type UploadStep<Args> = Step<Args, WorkspaceObjects>;

/** The API calls of a resource that uploads its content. */
export function uploaded<Args extends UploadedDeclaration>(
  uploadType: UploadType<Args>,
): Handler<Args, WorkspaceObjects, Snapshot> {
  return {
    definition: uploadType.definition,
    scope: inWorkspace(objectsOf),
    incarnation: { stored: (outputs) => outputs.objectId, live: ({ status }) => status.object_id },

    async computed(given, warn) {
      const args = documentOf(uploadType.definition, given);
      if (holdsUnknown([args.source, args.content, args.format])) return { contentHash: UNKNOWN };
      const content = await uploadType.content(args as Args);
      if (content.size > uploadType.documentedMiB * MIB)
        warn(`is above the documented limit of ${uploadType.documentedMiB} MiB. It is sent, and the service decides.`);
      return { contentHash: await hashOf(content) };
    },

    async find({ api, args }) {
      const status = await api.status(plainPath(args.path));
      if (status) requireType(status, uploadType.type);
      return status ? [plainPath(args.path)] : [];
    },

    listing: {
      parents: ["directory"],
      // A list shows no content.
      isFull: false,
      list: async (api, parent) =>
        (await objectsIn(api, parent.directory as string, uploadType.type)).map(({ id, name, status }) => ({
          id,
          name,
          summary: status,
        })),
    },

    async read(step, id) {
      const status = await objectAt(step.api, id, uploadType.type);
      if (!status) return undefined;
      if (step.phase === "adopt" && (await isDeclaredByAnother(step, id, status)))
        throw new Refusal("has the path of another resource of this stack. Declare it once.");
      const snapshot = await snapshotOf(uploadType, step, status);
      const { seen } = snapshot;
      const upload = await uploadThatGave(uploadType, step, seen);
      return {
        value: { path: id, language: languageOf(step, status), contentHash: upload?.hash ?? seen },
        outputs: { objectId: status.object_id, ...(upload && { upload }) },
        raw: snapshot,
      };
    },

    async create(step) {
      const id = plainPath(step.args.path);
      await step.once(() => send(uploadType, step, id, { overwrite: false }).then(() => id));
      step.made(id);
      return { id, outputs: outputsOf(step, await readBack(uploadType, step, id)) };
    },

    async update(step) {
      // With the content ignored, only a new language is worth an upload. A format is just the way that content is sent.
      const isNeeded = ({ path, value }: Edit): boolean =>
        !step.ignores("contentHash") || (path[0] === "language" && value !== undefined);
      if (!step.edits.some(isNeeded)) return { settled: step.edits };
      await send(uploadType, step, plainPath(step.id), { overwrite: true });
      return outcomeOf(uploadType, step, await readBack(uploadType, step, step.id));
    },

    async delete(step, id) {
      const status = await objectAt(step.api, id, uploadType.type);
      if (!status || (await isDeclaredByAnother(step, id, status)) || staysInUse(step, plainPath(id))) return;
      await step.api.remove(plainPath(id));
    },
  };
}

/**
 * Putting back a language takes an upload. So where the content is left to its users, the language that they choose is
 * no drift, and only a changed declaration is compared with it.
 */
function languageOf(step: UploadStep<UploadedDeclaration & { language?: string }>, status: ObjectStatus): Value {
  const { args, applied = args } = step;
  const isChanged = applied.language !== args.language || step.pendingIn("language").length > 0;
  return step.ignores("contentHash") && !isChanged ? args.language : status.language;
}

async function send<Args>(
  uploadType: UploadType<Args>,
  step: UploadStep<Args>,
  path: string,
  { overwrite }: { readonly overwrite: boolean },
): Promise<void> {
  const content = await uploadType.content(step.args);
  if ((await hashOf(content)) !== step.declared.contentHash)
    throw new Error("source changed while the deploy was running. Deploy again.");
  await step.api.upload(path, { ...uploadType.form(step.args), content, overwrite });
}

async function readBack<Args>(uploadType: UploadType<Args>, step: UploadStep<Args>, id: string): Promise<Snapshot> {
  const status = await objectAt(step.api, id, uploadType.type);
  if (!status) throw new Error("it was uploaded, and then was not there. Deploy with --refresh.");
  return snapshotOf(uploadType, step, status);
}

function outputsOf<Args>(step: UploadStep<Args>, { status, seen }: Snapshot): JsonObject {
  return { objectId: status.object_id, upload: { hash: step.declared.contentHash, seen } };
}

/** Hands the lifecycle what was read after an upload, so that it downloads again only if the upload does not show. */
function outcomeOf<Args>(
  uploadType: UploadType<Args>,
  step: UpdateStep<Args, WorkspaceObjects, Snapshot>,
  after: Snapshot,
): Updated {
  const { live, declared, edits } = step;
  // A notebook can rightly read as before, if the service has tidied away all that changed. A file cannot.
  const showsOldBytes =
    !uploadType.essence && after.isFetched && after.seen === live.raw.seen && after.seen !== declared.contentHash;
  if (showsOldBytes) return { value: live.value };
  return {
    outputs: outputsOf(step, after),
    value: { ...live.value, language: after.status.language, contentHash: declared.contentHash },
    // A Jupyter notebook has a language, though none is declared.
    settled: edits.filter(({ value }) => value === undefined),
  };
}

async function snapshotOf<Args>(
  uploadType: UploadType<Args>,
  step: UploadStep<Args>,
  status: ObjectStatus,
): Promise<Snapshot> {
  const { format } = uploadType.form(step.args);
  const bytes = await step.api.download(status, format === "RAW" ? "AUTO" : format);
  if (!bytes) return { status, seen: [status.object_id, status.size, status.modified_at].join(" "), isFetched: false };
  const essence = uploadType.essence?.(new TextDecoder().decode(bytes), step.args) ?? bytes;
  return { status, seen: await hashOf(essence), isFetched: true };
}

/** The last upload, if the workspace still holds it; or else the declared content, if someone has put just that there. */
async function uploadThatGave<Args>(
  uploadType: UploadType<Args>,
  step: UploadStep<Args>,
  seen: string,
): Promise<LastUpload | undefined> {
  const last = step.outputs.upload as LastUpload | undefined;
  if (last?.seen === seen) return last;
  // A refresh runs from state alone, with no content at hand.
  if (step.phase === "read") return undefined;
  const hash = step.declared.contentHash as string;
  const essence = uploadType.essence?.(await (await uploadType.content(step.args)).text(), step.args);
  return (essence === undefined ? hash : await hashOf(essence)) === seen ? { hash, seen } : undefined;
}
