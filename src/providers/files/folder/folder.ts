// A folder is compared in three ways. `scan.ts` makes a manifest of the local files in `check`, which is all that preview
// needs. `uploads.ts` records what went into the workspace. `survey.ts` holds both against lists of its directories.
// An update uploads what is outdated, and hands what the manifest has lost to the companion in `cleanup.ts`.
import { objectsOf, type WorkspaceObjects } from "../../../api/files/objects";
import { holdsUnknown, type JsonObject, UNKNOWN } from "../../../diff";
import { type FolderDeclaration, folderDefinition } from "../../../resources/files/folder/folder";
import { counted, formatManifest, parseManifest } from "../../../resources/files/folder/manifest";
import { plainPath } from "../../../resources/files/path";
import type { Handler } from "../../handler";
import { inWorkspace } from "../../scopes";
import { objectAt, requireType } from "../paths";
import { withoutThoseInUse } from "./in-use";
import { Listing } from "./listing";
import { removeUploads } from "./removal";
import { scan } from "./scan";
import { leftoversOf, outputsOf, type Survey, survey } from "./survey";
import { uploadFiles } from "./upload";
import { formatUploads, parseUploads } from "./uploads";

export const workspaceFolder: Handler<FolderDeclaration, WorkspaceObjects, Survey & { readonly objectId: string }> = {
  definition: folderDefinition,
  scope: inWorkspace(objectsOf),
  idKey: plainPath,
  incarnation: { stored: (outputs) => outputs.objectId, live: ({ objectId }) => objectId },

  async computed(args, warn) {
    const isKnown = !holdsUnknown([args.source, args.include, args.exclude]);
    return { manifest: isKnown ? await scan(args as FolderDeclaration, warn) : UNKNOWN };
  },

  /** A directory may be shared, so the folder exists only if something is at the path of one of its files. */
  async find(step) {
    const root = plainPath(step.args.path);
    if (step.claimedByOthers(folderDefinition.type, root).length > 0) return [root];
    const status = await step.api.status(root);
    if (!status) return [];
    requireType(status, "DIRECTORY");
    const targets = parseManifest(step.args.manifest).map(({ target }) => target);
    const listing = await Listing.around(step.api, root, targets);
    const taken = targets.filter((target) => listing.at(target));
    if (taken.length > 0) step.warn(`finds ${counted(taken)} at its paths already.`);
    return taken.length > 0 ? [root] : [];
  },

  async read(step, id) {
    const status = await objectAt(step.api, id, "DIRECTORY");
    if (!status) return undefined;
    const objectId = status.object_id;
    const surveyed = await survey(step, plainPath(id));
    const outdated = new Set(surveyed.outdated);
    if (step.phase === "read" && outdated.size > 0 && !step.ignores("manifest"))
      step.warn(`finds ${counted(surveyed.outdated.map(({ name }) => name))} edited or missing in the workspace.`);
    return {
      value: { path: id, manifest: formatManifest(surveyed.files.filter((file) => !outdated.has(file))) },
      outputs: { objectId, ...(step.phase === "read" && wholeRecord(surveyed)) },
      raw: { ...surveyed, objectId },
    };
  },

  async create(step) {
    const id = plainPath(step.args.path);
    let wasThere = true;
    const status = await step.api.makeDirectory(id, () => {
      wasThere = false;
      step.making(id);
    });
    requireType(status, "DIRECTORY");
    const objectId = status.object_id;
    step.made(id, { objectId });
    const surveyed = await survey(step, id);
    try {
      await uploadFiles(step, surveyed, surveyed.outdated);
    } finally {
      step.made(id, { objectId, ...wholeRecord(surveyed) });
    }
    return { id, outputs: { objectId, ...outputsOf(surveyed) }, wasThere };
  },

  async update(step) {
    const surveyed = step.live.raw;
    const { outdated, uploads } = surveyed;
    // The first complete upload stores `leftovers`. Before that no job can use the files, and there is no companion.
    const wasEverComplete = step.outputs.leftovers !== undefined;
    const files = step.ignores("manifest") ? outdated.filter(({ target }) => !surveyed.listing.at(target)) : outdated;
    try {
      await uploadFiles(step, surveyed, files);
    } finally {
      step.remember(wasEverComplete ? outputsOf(surveyed) : wholeRecord(surveyed));
    }
    if (!wasEverComplete) {
      const leftovers = leftoversOf(surveyed);
      await removeUploads(step, plainPath(step.id), leftovers);
      for (const { target } of leftovers) uploads.delete(target);
    }
    return { outputs: outputsOf(surveyed), settled: step.edits };
  },

  async delete(step, id) {
    const top = await objectAt(step.api, id, "DIRECTORY");
    if (!top) return;
    const uploads = [step.outputs.uploads, step.outputs.leftovers].flatMap(parseUploads);
    const alsoAround = parseManifest(step.args.manifest).map(({ target }) => target);
    const root = plainPath(id);
    await removeUploads(step, root, withoutThoseInUse(step, root, uploads), { alsoAround, top });
  },
};

/** All that was uploaded, with nothing set apart as a leftover. */
function wholeRecord({ uploads }: Survey): JsonObject {
  return { uploads: formatUploads([...uploads.values()]) };
}
