import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

const SDK_INTERNALS = "Use of the Pulumi SDK's internals belongs in src/sdk-internals.";

// A rule of its own, since each `keptFrom` replaces the patterns of those before it. It also sees `require` and `import()`.
const keptFromSdkInternals = {
  files: ["src/**/*.ts"],
  ignores: ["src/sdk-internals/**"],
  rules: {
    "no-restricted-syntax": [
      "error",
      { selector: "Literal[value=/^@pulumi\\u002Fpulumi\\u002F/]", message: SDK_INTERNALS },
    ],
  },
};

// This rule does not see `import()`, which is how a lookup loads them when it is called.
const lookupsLoadLate = {
  files: ["src/lookups/**/*.ts"],
  rules: {
    "@typescript-eslint/no-restricted-imports": [
      "error",
      {
        patterns: [
          {
            regex: "^(\\.\\./)+(api|providers)(/|$)",
            allowTypeImports: true,
            message: "Load it with import() inside the lookup, so that a program that calls none stays light.",
          },
        ],
      },
    ],
  },
};

/** Forbids the files to import from these folders of `src/`, or these packages. */
function keptFrom(files, folders, packages = []) {
  const patterns = [
    {
      regex: `^(\\.\\./)+(${folders.join("|")})(/|$)|^\\./(${folders.join("|")})/`,
      message: "Imports run one way: see docs/architecture.md.",
    },
    ...packages.map((name) => ({ regex: `^${name}(/|$)`, message: `This layer knows nothing of ${name}.` })),
  ];
  return { files, rules: { "no-restricted-imports": ["error", { patterns }] } };
}

export default defineConfig(
  { ignores: ["dist", "coverage"] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    files: ["src/**/*.ts"],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { project: "tsconfig.build.json" } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      // A resource's class gets its outputs from an interface of the same name, which its schema fills.
      "@typescript-eslint/no-unsafe-declaration-merging": "off",
      "@typescript-eslint/no-empty-object-type": ["error", { allowInterfaces: "with-single-extends" }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true, allowBoolean: true }],
    },
  },
  { rules: { "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }] } },
  {
    files: ["**/*.{js,cjs,mjs}"],
    languageOptions: { globals: globals.node },
    rules: { "@typescript-eslint/no-require-imports": "off" },
  },
  keptFromSdkInternals,
  keptFrom(
    ["src/diff/**"],
    ["api", "resources", "providers", "lookups", "emulator", "cli", "sdk-internals"],
    ["@pulumi", "undici", "node:fs"],
  ),
  keptFrom(
    ["src/api/**"],
    ["diff", "resources", "providers", "lookups", "emulator", "cli", "sdk-internals"],
    ["@pulumi"],
  ),
  keptFrom(["src/resources/**"], ["api", "providers", "lookups", "emulator", "cli"]),
  keptFrom(["src/providers/**"], ["lookups", "emulator", "cli"]),
  keptFrom(["src/lookups/**"], ["emulator", "cli"]),
  lookupsLoadLate,
  keptFrom(
    ["src/emulator/**"],
    ["diff", "api", "resources", "providers", "lookups", "cli", "sdk-internals"],
    ["@pulumi"],
  ),
  { ...keptFrom(["src/cli/**"], ["emulator"]), ignores: ["src/cli/emulator.ts"] },
);
