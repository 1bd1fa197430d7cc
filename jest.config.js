/** @type {import("jest").Config} */
module.exports = {
  roots: ["<rootDir>/test"],
  testMatch: ["**/*.test.ts"],
  // Tests are transpiled, not type-checked, and `import()` becomes `require` so that jest can follow it.
  transform: {
    "\\.ts$": ["ts-jest", { tsconfig: { module: "commonjs", moduleResolution: "node10", esModuleInterop: true } }],
  },
  moduleNameMapper: { "^(\\.{1,2}/.*)\\.js$": "$1" },
  setupFiles: ["<rootDir>/test/realm.js"],
  // The Pulumi SDK keeps its state in globals, which it reads again in the next test file.
  testEnvironmentOptions: { globalsCleanup: "off" },
  testTimeout: 300_000,
  // Those globals keep each file's modules alive, and a worker that has run many files goes at half its speed.
  workerIdleMemoryLimit: "600MB",
};
