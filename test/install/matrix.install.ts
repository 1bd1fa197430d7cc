import { copyFileSync } from "node:fs";
import { join } from "node:path";
import _ from "lodash";
import { findNode } from "../../tools/find-node.js";
import { emulated } from "../direct/index.js";
import { newStack } from "../engine/index.js";
import { gitUrl, manifest, pack } from "./package.js";
import { Project } from "./project.js";

const SOURCES = { tarball: _.once(() => pack()), "git URL": _.once(gitUrl) };

const MANAGERS = {
  npm: ["npm", "install", "--no-audit", "--no-fund"],
  pnpm: ["npm", "exec", "--yes", "--package=pnpm@10", "--", "pnpm", "add"],
} as const;

/** Each installed command, with the name that its help shows. */
const COMMANDS = {
  "pulumi-plumbline": "pulumi-plumbline",
  plumbline: "pulumi-plumbline",
  "plumbline-emulator": "plumbline-emulator",
};

const PROGRAMS = { CommonJS: "index.cjs", ESM: "index.mjs", TypeScript: "index.ts" };

// The first five hold every pair of source, package manager, module system and Node.js 20 or 26.
const COMBINATIONS = [
  ["git URL", "npm", "CommonJS", 20],
  ["git URL", "pnpm", "ESM", 26],
  ["tarball", "npm", "ESM", 26],
  ["tarball", "pnpm", "CommonJS", 26],
  ["tarball", "pnpm", "ESM", 20],
  ["tarball", "npm", "TypeScript", 24],
] as const;

const [CREATE_SCOPE, CREATE_CLUSTER] = ["POST /api/2.0/secrets/scopes/create", "POST /api/2.1/clusters/create"];

const service = emulated({ clock: "real" });

// An install from git fetches the compiler and builds.
jest.setTimeout(15 * 60_000);

test.each(COMBINATIONS)("from the %s with %s, a program in %s deploys on Node.js %i", async (...combination) => {
  const [source, manager, language, major] = combination;
  const project = new Project(findNode(major));
  const location = await SOURCES[source]();
  const main = PROGRAMS[language];
  // The SDK that the other tests use is the last for Node.js 20.
  const sdk = `@pulumi/pulumi@${major === 20 ? manifest.devDependencies["@pulumi/pulumi"] : "latest"}`;
  const compiler = language === "TypeScript" ? ["typescript@5", `@types/node@${major}`] : [];

  project.write("package.json", { private: true, type: language === "ESM" ? "module" : "commonjs", main });
  if (manager === "pnpm" && source === "git URL") {
    project.write("pnpm-workspace.yaml", { onlyBuiltDependencies: [`${manifest.name}@${location}`] });
  }
  await project.run([...MANAGERS[manager], location, sdk, ...compiler]);
  for (const [binary, shown] of Object.entries(COMMANDS)) {
    expect(await project.run([join("node_modules", ".bin", binary), "--help"])).toContain(`Usage: ${shown} `);
  }

  project.write("Pulumi.yaml", { name: "user", runtime: "nodejs" });
  if (language === "TypeScript") await addCheckedTypeScript(project);
  else project.addProgram(main);
  const stack = await newStack(service, { project: "user", folder: project.folder, env: project.env });
  const { writes, outputs } = await stack.up();

  expect(writes).toEqual([CREATE_SCOPE, CREATE_CLUSTER]);
  expect(outputs).toEqual({ clusterId: service.cluster("etl").id, node: expect.stringMatching(`^${major}\\.`) });
  await stack.expectQuiet();

  // Sending a warning takes the SDK's internals. Were they to move, it would be printed, and come without its row.
  service.cluster("etl").edit({ autotermination_minutes: 45 });
  const { events } = await stack.refresh();
  expect(events.flatMap(({ diagnosticEvent }) => diagnosticEvent ?? [])).toContainEqual(
    expect.objectContaining({
      severity: "warning",
      urn: stack.resource("etl").urn,
      message: expect.stringContaining("has drifted: autoterminationMinutes"),
    }),
  );

  // So do telling --replace from a create, and deleting first only where a name is unique.
  expect((await stack.up(undefined, { replace: ["app", "etl"] })).writes).toEqual([
    "POST /api/2.0/secrets/scopes/delete",
    CREATE_SCOPE,
    CREATE_CLUSTER,
    "POST /api/2.1/clusters/permanent-delete",
  ]);
});

/** With no `skipLibCheck`, the compiler also checks the package's declarations, and finds the types that they need. */
async function addCheckedTypeScript(project: Project): Promise<void> {
  copyFileSync(join(__dirname, "programs", PROGRAMS.ESM), join(project.folder, PROGRAMS.TypeScript));
  project.write("tsconfig.json", {
    compilerOptions: { strict: true, target: "es2020", module: "nodenext", moduleResolution: "nodenext" },
    files: [PROGRAMS.TypeScript],
  });
  await project.run([join("node_modules", ".bin", "tsc"), "--noEmit"]);
}
