import { toPairs } from "lodash";
import { z } from "zod";
import { type Json, type JsonObject, member } from "../../diff";
import { text } from "../core";

const location = z.strictObject({
  /** The path or URL. */
  destination: text,
});

const s3 = z.strictObject({
  /** The `s3://` URL. */
  destination: text,
  /** The bucket's region. Give this or `endpoint`. */
  region: text.optional(),
  /** The S3 endpoint. Give this or `region`. */
  endpoint: text.optional(),
  /** Turns on server-side encryption. */
  enableEncryption: z.boolean().optional(),
  /** `"sse-s3"` or `"sse-kms"`. */
  encryptionType: text.optional(),
  /** The key for `"sse-kms"`. */
  kmsKey: text.optional(),
  /** A canned access list, such as `"bucket-owner-full-control"`. */
  cannedAcl: text.optional(),
});

export const initScript = z.strictObject({
  /** A workspace file. */
  workspace: location.optional(),
  /** A file in a Unity Catalog volume. */
  volumes: location.optional(),
  /** An object in S3. */
  s3: s3.optional(),
  /** A file in Azure Data Lake Storage. */
  abfss: location.optional(),
  /** An object in Google Cloud Storage. */
  gcs: location.optional(),
  /** A file on the node itself. */
  file: location.optional(),
  /** A file in DBFS, which Databricks has deprecated for init scripts. */
  dbfs: location.optional(),
});

export const clusterLogConf = z.strictObject({
  /** A folder in DBFS. */
  dbfs: location.optional(),
  /** A prefix in S3. */
  s3: s3.optional(),
  /** A folder in a Unity Catalog volume. */
  volumes: location.optional(),
});

/** A script is known by where it lies. */
export function initScriptKey(script: Json): string {
  return toPairs(script as JsonObject)
    .map(([kind, place]) => `${kind}:${JSON.stringify(member(place, "destination") ?? "").slice(1, -1)}`)
    .join();
}
