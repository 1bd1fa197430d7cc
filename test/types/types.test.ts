import { join } from "node:path";
import ts from "typescript";
import { CHECKOUT } from "../engine/folders.js";

const FILES = [
  "test/types/connections.ts",
  "test/types/jobs.ts",
  "test/types/shapes.ts",
  "examples/quickstart/index.ts",
  "examples/azure-workspace/index.ts",
  ...["index", "workspace", "hardening", "teams", "compute", "ci"].map((name) => `examples/aws-workspace/${name}.ts`),
  "examples/two-stacks/account/index.ts",
  "examples/two-stacks/workspace/index.ts",
];

// Jest only transpiles, and so do the examples, so the compiler itself is asked, with the built declarations.
const host = ts.createCompilerHost({});
let program: ts.Program;
beforeAll(() => {
  program = ts.createProgram(
    FILES.map((file) => join(CHECKOUT, file)),
    {
      strict: true,
      target: ts.ScriptTarget.ES2023,
      module: ts.ModuleKind.NodeNext,
      types: [],
      paths: { "pulumi-plumbline": [join(CHECKOUT, "dist/index.d.ts")] },
    },
  );
});

test.each(FILES)("%s compiles, but for the lines that must not", (file) => {
  const source = program.getSourceFile(join(CHECKOUT, file));
  const faults = [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)];
  expect(ts.formatDiagnostics(faults, host)).toBe("");
});
