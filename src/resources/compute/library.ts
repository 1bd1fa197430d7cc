import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { asSet, replace, whole } from "../../diff";
import { INSTEAD_OF_PROVIDER_CONFIG, workspaceField, workspaceRule } from "../connections";
import { type Definition, exactlyOneOf, type Inputs, type Optional, type Outputs, Resource, text } from "../core";
import type { Cluster } from "./cluster";
import { libraryClaims } from "./library-claims";
import { LIBRARY_KINDS, libraryFields } from "./library-spec";

const schema = z.strictObject({
  ...workspaceField,
  /** The cluster to install the library on. */
  clusterId: text,
  ...libraryFields,
});

export type LibraryDeclaration = z.infer<typeof schema>;

const another = replace("the new library is installed, and the old one goes at the cluster's next restart", {
  as: whole,
});

export const libraryDefinition: Definition<LibraryDeclaration> = {
  type: "Library",
  schema,
  shownInId: ["clusterId"],
  rules: {
    workspace: workspaceRule,
    clusterId: replace("a library belongs to its cluster"),
    jar: another,
    whl: another,
    requirements: another,
    egg: another,
    pypi: another,
    maven: another,
    "maven.exclusions": { ...another, as: asSet },
    cran: another,
  },
  references: { clusterId: { as: "cluster", to: { Cluster: "id" } } },
  claims: libraryClaims,
  insteadOf: {
    ...INSTEAD_OF_PROVIDER_CONFIG,
    libraryId: "Remove it: declaring a library that is installed takes it over.",
  },
  checks: [(args, report) => exactlyOneOf(args, LIBRARY_KINDS, report)],
};

export interface LibraryArgs extends Inputs<Optional<LibraryDeclaration, "clusterId">> {
  /** The cluster, in place of `clusterId`. It brings its workspace. */
  cluster?: pulumi.Input<Cluster>;
}

export interface Library extends Outputs<LibraryDeclaration> {}

/**
 * One library on a cluster. It never starts or restarts the cluster, and leaves other libraries alone.
 *
 * @example
 * declare const etl: Cluster;
 * new Library("numpy", { cluster: etl, pypi: { package: "numpy==2.1.0" } });
 */
export class Library extends Resource {
  constructor(name: string, args: LibraryArgs, opts?: pulumi.CustomResourceOptions) {
    super(libraryDefinition, name, args, opts);
  }
}
