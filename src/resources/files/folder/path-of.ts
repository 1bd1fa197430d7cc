import { posix } from "node:path";
import { refusal } from "../../core";
import { firstFew, type FolderFile } from "./manifest";

/** Where a local file or directory lands, from the folder in the workspace. Throws if the folder does not upload it. */
export function targetOf(subject: string, files: readonly FolderFile[], given: string): string {
  const name = posix.join(given.normalize().replaceAll("\\", "/"), ".");
  // Under `setMocks` no provider reads the folder. Otherwise it has at least one file.
  if (files.length === 0) return name;
  const file = files.find((each) => each.name === name);
  if (file) return file.target;
  if (name === "." || files.some((each) => each.name.startsWith(`${name}/`))) return name;

  const alike = files.filter((each) => stemOf(each.name) === stemOf(name)).map((each) => each.name);
  const advice =
    alike.length > 0
      ? `It has ${firstFew(alike)}.`
      : "Give a path from source, with its extension. If .gitignore leaves the file out, name it in include.";
  throw refusal(`${subject}: pathOf(${JSON.stringify(given)}) names no file that the folder uploads. ${advice}`);
}

/** A name less its directory, case and extension, and for a wheel its version. */
function stemOf(name: string): string {
  return posix
    .basename(name)
    .toLowerCase()
    .replace(/-.*\.whl$|\.[^.]*$/, "");
}
