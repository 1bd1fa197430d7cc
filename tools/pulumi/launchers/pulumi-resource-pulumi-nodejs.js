#!/usr/bin/env node
// Starts the Pulumi SDK's host for dynamic providers. This file is copied beside the CLI, so it stands alone.
"use strict";

let host;
try {
  host = require.resolve("@pulumi/pulumi/cmd/dynamic-provider", { paths: [process.cwd()] });
} catch {
  console.error(`@pulumi/pulumi cannot be found from ${process.cwd()}. Run "npm install" there.`);
  process.exit(1);
}
require(host);
