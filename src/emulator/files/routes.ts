import { z } from "zod";
import { flag, readFields } from "../kernel/fields";
import type { Kernel, WorkspaceCall } from "../kernel/kernel";
import { invalidParameter, type Refusal, refusal, Reply } from "../kernel/reply";
import { unlessEmpty } from "../kernel/wire";
import { fromJupyter, fromSource, languageOf, LANGUAGES, toJupyter, toSource } from "./notebooks";
import { MAX_FILE_BYTES, MAX_INLINE_BYTES, MAX_NOTEBOOK_BYTES } from "./settings";
import { type Body, type Node, type Tree, treeOf } from "./tree";

const BASE = "/api/2.0/workspace";

const AtPath = z.object({ path: z.string() });
const DeleteFields = AtPath.extend({ recursive: flag.default(false) });
const ImportFields = AtPath.extend({
  format: z.enum(["SOURCE", "JUPYTER", "RAW", "AUTO"]).default("SOURCE"),
  language: z.enum(LANGUAGES).optional(),
  overwrite: flag.default(false),
  content: z.union([z.base64(), z.instanceof(Blob)]),
});
type Import = z.infer<typeof ImportFields>;
const ExportFields = AtPath.extend({
  format: z.enum(["SOURCE", "JUPYTER", "AUTO"]).default("SOURCE"),
  direct_download: flag.default(false),
});

export function addFileRoutes(kernel: Kernel): void {
  const route = (call: string, handle: (tree: Tree, call: WorkspaceCall) => unknown): void =>
    kernel.workspaceRoute(call.replace(" ", ` ${BASE}/`), (request) => handle(treeOf(request.workspace), request));

  route("GET get-status", (tree, { query }) => tree.status(tree.get(readFields(AtPath, query).path)));
  route("GET list", (tree, { query }) => {
    const node = tree.get(readFields(AtPath, query).path);
    const listed = node.body.type === "DIRECTORY" ? [...node.children] : [node];
    return { objects: unlessEmpty(listed.map((each) => tree.status(each))) };
  });
  route("POST mkdirs", (tree, { body, principal }) => {
    tree.makeDirectories(readFields(AtPath, body).path, principal.name);
  });
  route("POST delete", (tree, { body }) => {
    const { path, recursive } = readFields(DeleteFields, body);
    tree.delete(tree.get(path), recursive);
  });
  route("POST import", async (tree, call) => {
    const fields = await resolved(readFields(ImportFields, call.body ?? (await formOf(call))));
    const { id } = tree.write(fields.path, await bodyOf(tree, fields), call.principal.name, fields.overwrite);
    return { object_id: BigInt(id) };
  });
  route("GET export", (tree, { query }) => {
    const { path, format, direct_download } = readFields(ExportFields, query);
    const bytes = exported(tree.get(path), format);
    if (bytes.length > MAX_INLINE_BYTES) throw tooLarge("BAD_REQUEST", bytes.length, MAX_INLINE_BYTES);
    if (direct_download) return new Reply(200, bytes, { "content-type": "application/octet-stream" });
    return { content: bytes.toString("base64") || undefined };
  });
}

export function exported({ body, path }: Node, format: string): Buffer {
  if (body.type === "NOTEBOOK") return Buffer.from((format === "JUPYTER" ? toJupyter : toSource)(body.notebook));
  if (body.type === "FILE" && format !== "JUPYTER") return body.bytes;
  throw invalidParameter(`The emulator does not export ${path} as ${format}.`);
}

async function formOf({ bytes, headers }: WorkspaceCall): Promise<object> {
  const request = new Response(bytes, { headers: { "content-type": headers["content-type"] ?? "" } });
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Only for holding the body in memory, where it already is.
  const form = await request.formData().catch(() => {
    throw refusal(400, "MALFORMED_REQUEST", "The body is neither JSON nor a multipart form.");
  });
  return Object.fromEntries(form);
}

/** `AUTO` makes a notebook of what has a notebook's extension and header, and drops the extension. The rest are files. */
async function resolved(fields: Import): Promise<Import> {
  if (fields.format !== "AUTO") return fields;
  const [, path = "", extension = ""] = /^(.+)\.(\w+)$/.exec(fields.path) ?? [];
  if (extension === "ipynb") return { ...fields, path, format: "JUPYTER" };
  const language = languageOf(extension, await bytesOf(fields.content));
  return language ? { ...fields, path, language, format: "SOURCE" } : { ...fields, format: "RAW" };
}

async function bytesOf(content: Import["content"]): Promise<Buffer> {
  return typeof content === "string" ? Buffer.from(content, "base64") : Buffer.from(await content.arrayBuffer());
}

async function bodyOf(tree: Tree, { format, language, content }: Import): Promise<Body> {
  const isInline = typeof content === "string";
  const bytes = await bytesOf(content);
  const maxBytes = isInline ? MAX_INLINE_BYTES : format === "RAW" ? MAX_FILE_BYTES : MAX_NOTEBOOK_BYTES;
  if (bytes.length > maxBytes) throw tooLarge("MAX_NOTEBOOK_SIZE_EXCEEDED", bytes.length, maxBytes);
  if (format === "RAW") return { type: "FILE", bytes };
  if (format === "JUPYTER") return { type: "NOTEBOOK", notebook: fromJupyter(bytes.toString()) };
  if (!language) throw invalidParameter("The zip file may not be valid or may be an unsupported version.");
  return { type: "NOTEBOOK", notebook: fromSource(bytes.toString(), language, tree.switches.notebookSourceTidied) };
}

function tooLarge(code: string, size: number, maxBytes: number): Refusal {
  return refusal(400, code, `File size imported is (${size} bytes), exceeded max size (${maxBytes} bytes)`);
}
