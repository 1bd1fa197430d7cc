import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Subject } from "./subject.js";

/** The `subjects` of every file in the folder of that name. */
export async function allSubjects(): Promise<Subject[]> {
  const folder = join(__dirname, "subjects");
  const modules = await Promise.all(readdirSync(folder).map((file) => import(join(folder, file))));
  return modules.flatMap(({ subjects }) => subjects);
}
