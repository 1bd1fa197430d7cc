import { createRequire } from "node:module";
import { join } from "node:path";
import satisfies from "semver/functions/satisfies";
import type { Runtime } from "../../api/runtime";
import { manifest } from "../manifest";
import { pulumiVersion } from "../pulumi-cli";
import { type Finding, finding } from "./findings";

const SDK = "@pulumi/pulumi";

interface Machine {
  readonly node: string;
  /** Where the program is. */
  readonly folder: string;
}

interface Installed {
  readonly version: string;
  readonly engines?: { readonly node?: string };
}

export function examineVersions({ env }: Runtime, { node, folder }: Machine): Promise<Finding[]> {
  // The CLI and the SDK are released together, under one number.
  const pulumi = manifest.peerDependencies[SDK];
  return Promise.all([
    finding("Node", () => within(node, manifest.engines.node)),
    finding("Pulumi CLI", async () => within((await pulumiVersion(env)).replace(/^v/, ""), pulumi)),
    finding(SDK, () => {
      const { version, engines: { node: needed = "*" } = {} } = installedIn(folder, SDK);
      if (satisfies(node, needed)) return within(version, pulumi);
      throw new Error(`${version} needs Node ${needed}. Upgrade Node, or install an earlier ${SDK}.`);
    }),
    finding(manifest.name, () => installedIn(folder, manifest.name).version),
  ]);
}

function within(version: string, range: string): string {
  if (satisfies(version, range, { includePrerelease: true })) return version;
  throw new Error(`${version} is not supported. Install a version in ${range}.`);
}

/** Looks as a provider does, from the program's folder. */
function installedIn(folder: string, name: string): Installed {
  try {
    return createRequire(join(folder, "package.json"))(`${name}/package.json`) as Installed;
  } catch {
    throw new Error(`is not installed in ${folder}. Go to your program's folder, or run \`npm install ${name}\`.`);
  }
}
