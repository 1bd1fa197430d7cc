// Loaded into the provider. It tells the test its process id, over a connection that lasts as long as the process.
"use strict";

const socket = require("node:net").connect(Number(process.env.PLUMBLINE_TEST_PORT), "127.0.0.1");
socket.on("close", () => process.exit(1)).unref();
socket.resume().write(String(process.pid));

// The harness would end this process with its operation, and so hide whether it ends by itself.
process.env.PLUMBLINE_TEST_OPERATION = __dirname;
