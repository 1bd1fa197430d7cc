import _ from "lodash";
import { z } from "zod";
import { refusal } from "../kernel/reply";
import type { Actor } from "./actor";
import { requireBound } from "./bindings";
import { overlap } from "./errors";
import { requirePrivilege } from "./rights";
import type { Securable } from "./securable";

export const withoutSlash = (url: string): string => _.trimEnd(url, "/");

/** A bare bucket or container gains a trailing slash, and a URL with a path loses it. */
export const storageUrl: z.ZodType<string> = z
  .string()
  .regex(/^(s3a?|abfss|gs|r2):\/\/[^/\s]\S*$/, "expected a cloud storage URL, with spaces percent-encoded")
  .transform((url) => (withoutSlash(url).split("/").length > 3 ? withoutSlash(url) : `${withoutSlash(url)}/`));

export function isWithin(url: string | undefined, outer: string | undefined): boolean {
  return url !== undefined && outer !== undefined && `${withoutSlash(url)}/`.startsWith(`${withoutSlash(outer)}/`);
}

export const overlaps = (a: string | undefined, b: string | undefined): boolean => isWithin(a, b) || isWithin(b, a);

/** Requires an external location around the URL, on which the actor has the privilege. */
export function requireLocation(actor: Actor, { metastore }: Securable, url: string, privilege: string): void {
  const location = metastore.children("externalLocation").find((each) => isWithin(url, each.text("url")));
  if (!location) throw refusal(404, "EXTERNAL_LOCATION_DOES_NOT_EXIST", `External Location '${url}' does not exist.`);
  requireBound(actor, location);
  requirePrivilege(actor, location, privilege);
}

/** An external table or volume may overlap no other, and no managed storage. */
export function requireUnusedPath({ metastore }: Securable, url: string): void {
  const other = metastore.tree().find((each) => overlaps(url, each.text("storage_location")));
  if (other) throw overlap(url, `the storage of ${other.traits.label} '${other.fullName}'`);
}

/** The `storage_location` of a catalog or schema that has a root of its own. Roots may be shared. */
export function claimRoot(actor: Actor, item: Securable, root: string | undefined): string | undefined {
  if (root === undefined) return undefined;
  requireLocation(actor, item, root, "CREATE_MANAGED_STORAGE");
  return `${withoutSlash(root)}/__unitystorage/${item.type}s/${item.id}`;
}

/** Where a managed table, volume or model is kept: under the nearest root above it. */
export function managedLocation(item: Securable): string | undefined {
  const roots = [...item.lineage.map((level) => level.text("storage_location")), item.metastore.text("storage_root")];
  const root = roots.find((each) => each !== undefined);
  return root && `${root}/${item.type}s/${item.id}`;
}
