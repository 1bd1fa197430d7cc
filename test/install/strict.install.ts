import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT } from "../engine/folders.js";
import { manifest, pack } from "./package.js";
import { Project } from "./project.js";

const TYPE_TESTS = ["connections.ts", "jobs.ts", "shapes.ts"];

let project: Project;

jest.setTimeout(15 * 60_000);

beforeAll(async () => {
  project = new Project();
  project.write("package.json", { private: true });
  const tools = ["@pulumi/pulumi", "typescript", "@types/node"].map(
    (name) => `${name}@${manifest.devDependencies[name]}`,
  );
  await project.run(["npm", "install", "--prefer-offline", "--no-audit", "--no-fund", await pack(), ...tools]);
  project.addProgram("typed.ts");
  for (const file of TYPE_TESTS) copyFileSync(join(CHECKOUT, "test/types", file), join(project.folder, file));
});

test.each([
  { module: "commonjs" },
  { module: "nodenext", target: "es2022" },
  { module: "esnext", moduleResolution: "bundler", target: "es2022" },
])("a program compiles under strict and %j alone, and reads none of zod's declarations", async (options) => {
  // With `declaration`, the compiler must also be able to write out the types of what the program exports.
  project.write("tsconfig.json", { compilerOptions: { strict: true, declaration: true, outDir: "out", ...options } });
  const files = await project.run([join("node_modules", ".bin", "tsc"), "--listFiles"]);

  expect(files).toContain("pulumi-plumbline/dist/emulator/index.d.ts");
  expect(files).not.toContain("/zod/");
});
