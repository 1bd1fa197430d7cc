import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import _ from "lodash";
import { DirectStack, emulated, type Program, type ResourceOptions } from "../../direct/index.js";

export const LIBS = "/Volumes/sales/raw/libs";
export const WHEEL = `${LIBS}/wheels/etl.whl`;
export const UPLOADS = { method: "PUT", path: /\/fs\/files\// };

export const service = emulated({ metastore: true });
export const folder = mkdtempSync(join(tmpdir(), "plumbline-volume-file-"));
afterAll(() => rmSync(folder, { recursive: true }));

type Parts = Partial<Record<"catalog" | "schema" | "volume" | "file", object>> & {
  /** The file gives a full path, and not the volume's resource. */
  isPlain?: boolean;
  name?: string;
  options?: ResourceOptions;
};

export const project =
  ({ catalog, schema, volume, file, isPlain, name = "etl", options }: Parts = {}): Program =>
  async (declare) => {
    const sales = await declare("Catalog", "sales", catalog);
    const raw = await declare("Schema", "raw", { catalogName: sales.name, ...schema });
    const libs = declare("Volume", "libs", { catalogName: raw.catalogName, schemaName: raw.name, ...volume });
    const { fullName, id } = await libs;
    const address = isPlain
      ? { path: `/Volumes/${String(fullName).replaceAll(".", "/")}/wheels/etl.whl` }
      : { volumeName: fullName, volumeId: id, path: "wheels/etl.whl" };
    return declare("VolumeFile", name, { ...address, content: "one", ...file }, { dependsOn: [libs], ...options });
  };

export async function deployed(parts?: Parts): Promise<DirectStack> {
  const stack = new DirectStack(service);
  await stack.up(project(parts));
  return stack;
}

export function saved(content: string | Buffer): { source: string; content: undefined } {
  const source = join(folder, _.uniqueId());
  writeFileSync(source, content);
  return { source, content: undefined };
}

export const held = () =>
  service.volumeFiles.paths().map((path) => [path, String(service.volumeFiles.get(path).bytes)]);
export const fileWrites = ({ writes }) =>
  writes
    .filter((write: string) => write.includes("/fs/"))
    .map((write: string) => write.replace("/api/2.0/fs/files", ""));
