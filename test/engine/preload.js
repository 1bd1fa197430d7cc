// Loaded first into every Node.js process that the engine starts in a test.
"use strict";

const { existsSync } = require("node:fs");
const { basename } = require("node:path");

// A provider outlives an engine that is killed. It must not outlive the test's operation too.
setInterval(() => existsSync(process.env.PLUMBLINE_TEST_OPERATION) || process.exit(1), 100).unref();

// Most of a provider's start goes on loading the TypeScript compiler and npm's internals, with which the SDK serialises
// closures. Only programs do that, so in a provider those modules are left empty.
if (/^(pulumi-resource-pulumi-nodejs|dynamic-provider)$/.test(basename(process.argv[1] ?? ""))) {
  for (const name of ["serializeClosure", "codePaths"]) leaveEmpty(`@pulumi/pulumi/runtime/closure/${name}`);
}

function leaveEmpty(name) {
  try {
    const filename = require.resolve(name, { paths: [process.cwd()] });
    require.cache[filename] = { id: filename, filename, loaded: true, exports: {} };
  } catch {
    // The launcher reports a missing SDK better.
  }
}
