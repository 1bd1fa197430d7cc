import { holdsUnknown, UNKNOWN } from "../../diff";
import type { Report } from "../core";

const FULL_PATH = /^(?:dbfs:)?\/Volumes\/(?<volume>[^/.\s]+\/[^/.\s]+\/[^/.\s]+)\/(?<path>.*)$/;

/** Where a file is, as a program may write it: a volume with a path in it, or a full path alone. */
export interface Address {
  readonly volumeName?: string;
  readonly path: string;
}

/** One spelling for both forms: the volume's full name in lower case, and the path from its top. Either may be unknown. */
export function plainAddress({ volumeName, path }: Address): Required<Address> {
  if (volumeName === undefined && path === UNKNOWN) return { volumeName: UNKNOWN, path };
  const full = volumeName === undefined ? FULL_PATH.exec(path.replace(/\/+/g, "/"))?.groups : undefined;
  const name = volumeName ?? full?.volume?.replaceAll("/", ".") ?? "";
  return {
    volumeName: name === UNKNOWN ? name : name.toLowerCase(),
    path: (full?.path ?? path).replace(/\/+/g, "/"),
  };
}

/** Such as `/Volumes/sales/raw/libs/etl.whl`. */
export function volumePathOf(address: Address): string {
  const { volumeName, path } = plainAddress(address);
  return holdsUnknown([volumeName, path]) ? UNKNOWN : `/Volumes/${volumeName.replaceAll(".", "/")}/${path}`;
}

export function checkAddress(address: Address, report: Report): void {
  const { path } = address;
  const hasVolume = "volumeName" in address;
  if (path.endsWith("/")) {
    report("path", "names a directory. Add the file's name to it.");
  } else if (hasVolume && /^(dbfs:)?\//.test(path)) {
    report("path", 'must start inside the volume, as in "libs/etl.whl". Or give a full path, and no volume.');
  } else if (!hasVolume && !FULL_PATH.test(path.replace(/\/+/g, "/"))) {
    report("path", 'must have the form "/Volumes/catalog/schema/volume/file". Or give volume or volumeName too.');
  }
}
