import type { FolderDeclaration } from "../../../resources/files/folder/folder";
import { counted, directoriesOf, type FolderFile, formatManifest } from "../../../resources/files/folder/manifest";
import { MIB } from "../content";
import { concurrently } from "./concurrently";
import { load } from "./local-content";
import { selectFiles } from "./selection";

/** The largest sizes that the service documents. It may take more. */
const DOCUMENTED_MIB = { notebook: 10, file: 500 };

/** Reads the local folder, and gives its manifest. Throws at anything that could not be uploaded. */
export async function scan(args: FolderDeclaration, warn: (message: string) => void): Promise<string> {
  const loaded = await concurrently(await selectFiles(args), async (local) => {
    const { file, content } = await load(local);
    return { file, isLarge: content.size > DOCUMENTED_MIB[file.isNotebook ? "notebook" : "file"] * MIB };
  });
  const files = loaded.map(({ file }) => file);
  refuseCollisions(files);
  const large = loaded.filter(({ isLarge }) => isLarge).map(({ file }) => file.name);
  if (large.length > 0) {
    warn(
      `has ${counted(large)} above the documented limits of ${DOCUMENTED_MIB.notebook} MiB for a notebook and ` +
        `${DOCUMENTED_MIB.file} MiB for a file. All is sent, and the service decides.`,
    );
  }
  return formatManifest(files);
}

function refuseCollisions(files: readonly FolderFile[]): void {
  const directories = directoriesOf(files.map(({ name }) => name)).map((target) => ({ name: `${target}/`, target }));
  const taken = new Map<string, string>();
  for (const { name, target } of [...directories, ...files]) {
    const other = taken.get(target.toLowerCase());
    if (other !== undefined) {
      throw new Error(
        `${JSON.stringify(other)} and ${JSON.stringify(name)} in source would both become ${JSON.stringify(target)}, as ` +
          `a notebook loses its extension and a workspace may ignore case. Rename one, or list it in exclude.`,
      );
    }
    taken.set(target.toLowerCase(), name);
  }
}
