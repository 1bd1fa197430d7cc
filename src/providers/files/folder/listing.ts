import { posix } from "node:path";
import type { ObjectStatus, WorkspaceObjects } from "../../../api/files/objects";
import { directoriesOf } from "../../../resources/files/folder/manifest";
import { plainPath } from "../../../resources/files/path";
import { concurrently } from "./concurrently";

/** What the workspace holds in some directories of a folder, with one call for each. Paths start at the folder, `"."`. */
export class Listing {
  /** By directory, and then by name in lower case. */
  private readonly directories = new Map<string, Map<string, ObjectStatus[]>>();

  private constructor(
    private readonly api: WorkspaceObjects,
    private readonly root: string,
  ) {}

  /** Lists the directories on the way to these paths, as far as they exist. Others' directories are never entered. */
  static async around(api: WorkspaceObjects, root: string, targets: readonly string[]): Promise<Listing> {
    const listing = new Listing(api, root);
    const wanted = directoriesOf(targets);
    for (let level = new Set(["."]); level.size > 0;) {
      await listing.read([...level]);
      const parents = level;
      level = new Set(
        wanted.filter((each) => parents.has(posix.dirname(each)) && listing.at(each)?.object_type === "DIRECTORY"),
      );
    }
    return listing;
  }

  /** Lists directories anew. */
  async read(directories: readonly string[]): Promise<void> {
    await concurrently(directories, async (directory) => {
      const path = this.pathOf(directory);
      const byName = new Map<string, ObjectStatus[]>();
      for (const status of await this.api.list(path)) {
        // The list of anything but a directory holds that object itself.
        if (plainPath(status.path).toLowerCase() === path.toLowerCase()) continue;
        const key = nameOf(status).toLowerCase();
        byName.set(key, [...(byName.get(key) ?? []), status]);
      }
      this.directories.set(directory, byName);
    });
  }

  /** The object of that name, or else one whose name differs only in case. */
  at(target: string): ObjectStatus | undefined {
    const name = posix.basename(target);
    const alike = this.directories.get(posix.dirname(target))?.get(name.toLowerCase());
    return alike?.find((status) => nameOf(status) === name) ?? alike?.[0];
  }

  /** What lies directly in a directory, if that was listed. */
  contentsOf(directory: string): ObjectStatus[] | undefined {
    const byName = this.directories.get(directory);
    return byName && [...byName.values()].flat();
  }

  pathOf(target: string): string {
    return posix.join(this.root, target);
  }
}

export function nameOf({ path }: ObjectStatus): string {
  return posix.basename(path).normalize();
}
