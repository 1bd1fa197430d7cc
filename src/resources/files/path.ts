import type * as pulumi from "@pulumi/pulumi";
import { dropWhile } from "lodash";
import { z } from "zod";
import { replace, normalisedText, type Rule } from "../../diff";

/**
 * One spelling for a path: `/Workspace/etl//daily/` is `/etl/daily`. A prefix that was added twice goes twice, as the
 * service would take a result that still starts with it for yet another path.
 */
export function plainPath(path: string): string {
  const steps = path.split("/").filter(Boolean);
  return `/${dropWhile(steps, (step) => step === "Workspace").join("/")}`;
}

/** An absolute path in a workspace. */
export const absolutePath = z
  .string()
  .regex(/^\//, 'must start with "/", as in "/Shared/etl"')
  .refine((path) => !/\/\.\.?(\/|$)/.test(path), 'cannot have "." or ".." as a step. Write the path out')
  .refine((path) => !/\p{Cc}/u.test(path), "holds a line break or another control character. Remove it");

export function pathRule(reason: string): Rule {
  return replace(reason, {
    as: normalisedText(plainPath),
    // A workspace that ignores case answers in the spelling that the object was made with.
    satisfiedBy: (declared, live) =>
      plainPath(declared as string).toLowerCase() === plainPath(live as string).toLowerCase(),
  });
}

/** The path by which code on a cluster reaches an object. */
export function mountedPath(path: pulumi.Output<string>): pulumi.Output<string> {
  return path.apply((text) => `/Workspace${plainPath(text)}`);
}
