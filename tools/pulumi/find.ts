import { existsSync, realpathSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { cacheFolder, publish } from "./cache.js";
import { runCommand } from "./command.js";
import { installLaunchers } from "./launchers.js";

const VERSION = "3.277.0";
const NPM_LAUNCHER = "pulumi@3.265.0";
const GO_PACKAGE = "github.com/pulumi/pulumi/pkg/v3/cmd/pulumi";
const GO_VERSION_VARIABLE = "github.com/pulumi/pulumi/sdk/v3/go/common/version.Version";
const DOWNLOAD_TIMEOUT_MS = 3 * 60 * 1000;
const EXECUTABLE = process.platform === "win32" ? "pulumi.exe" : "pulumi";

export interface FindOptions {
  readonly env?: NodeJS.ProcessEnv;
  /** Told what is happening, before anything slow. */
  readonly say?: (message: string) => void;
}

/**
 * The path of a real Pulumi CLI: the one on `PATH`, else one fetched or built earlier, else a download through Pulumi's
 * npm launcher, else a build from its Go module. Its plugins lie beside it, so its folder belongs first on `PATH`.
 */
export function findPulumi({ env = process.env, say = console.error }: FindOptions = {}): string {
  const installed = onPath(env);
  if (installed) return installed;

  const downloaded = join(cacheFolder(env), `pulumi-${VERSION}-release`);
  const built = join(cacheFolder(env), `pulumi-${VERSION}-built`);
  if (!existsSync(downloaded) && !existsSync(built)) {
    firstThatWorks(say, {
      "Pulumi's npm launcher": () => publish(downloaded, (draft) => download(draft, { env, say })),
      "Building from source": () => publish(built, (draft) => build(draft, { env, say })),
    });
  }
  if (existsSync(downloaded)) return join(downloaded, EXECUTABLE);
  installLaunchers(built);
  return join(built, EXECUTABLE);
}

function onPath(env: NodeJS.ProcessEnv): string | undefined {
  return (
    (env.PATH ?? "")
      .split(delimiter)
      .filter(Boolean)
      .map((folder) => resolve(folder, EXECUTABLE))
      // The npm launcher has the same name, and would download the CLI again under each temporary PULUMI_HOME.
      .find((path) => existsSync(path) && !realpathSync(path).endsWith(".js"))
  );
}

function firstThatWorks(say: (message: string) => void, ways: Record<string, () => void>): void {
  const failures: string[] = [];
  for (const [name, attempt] of Object.entries(ways)) {
    try {
      attempt();
      return;
    } catch (error) {
      const failure = `${name} did not work: ${(error as Error).message}`;
      say(failure);
      failures.push(failure);
    }
  }
  throw new Error(
    [
      "No Pulumi CLI could be found.",
      ...["It is not on PATH", ...failures].map((failure) => `  - ${failure}`),
      "Install Pulumi (https://www.pulumi.com/docs/install/), put it on PATH and try again.",
    ].join("\n"),
  );
}

function download(draft: string, { env, say }: Required<FindOptions>): string {
  say(`Pulumi is not on PATH. Downloading v${VERSION} through its npm launcher...`);
  runCommand("npm", ["exec", "--yes", "--fetch-retries=0", `--package=${NPM_LAUNCHER}`, "--", "pulumi", "version"], {
    cwd: draft,
    env: { ...env, PULUMI_HOME: draft, PULUMI_VERSION: VERSION, PULUMI_SKIP_UPDATE_CHECK: "true" },
    timeout: DOWNLOAD_TIMEOUT_MS,
  });
  return join(draft, "versions", VERSION, "bin");
}

function build(draft: string, { env, say }: Required<FindOptions>): string {
  const options = { cwd: draft, env: { ...env, CGO_ENABLED: "0", GOWORK: "off" } };
  const bin = join(draft, "bin");
  // `go install` refuses the module for its `replace` lines. As another module's tool, it builds.
  runCommand("go", ["mod", "init", "pulumi-cli"], options);
  say(`Building Pulumi v${VERSION} from its Go module, once, into ${cacheFolder(env)}.`);
  say("  1/2 Fetching its Go modules...");
  runCommand("go", ["get", "-tool", `${GO_PACKAGE}@v${VERSION}`], options);
  say("  2/2 Compiling. This takes about ten minutes on two cores; if interrupted, it resumes next time...");
  const ldflags = `-s -w -X ${GO_VERSION_VARIABLE}=v${VERSION}`;
  runCommand("go", ["build", "-mod=mod", "-ldflags", ldflags, "-o", join(bin, EXECUTABLE), GO_PACKAGE], options);
  return bin;
}
