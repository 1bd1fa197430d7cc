import { createRequire } from "node:module";

interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly engines: { readonly node: string };
  readonly peerDependencies: { readonly "@pulumi/pulumi": string };
}

export const manifest = createRequire(__filename)("../../package.json") as Manifest;
