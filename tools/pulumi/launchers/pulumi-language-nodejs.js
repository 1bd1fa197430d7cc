#!/usr/bin/env node
// Runs Node.js programs for a CLI built from Go source, which comes without a language host.
// This file is copied beside the CLI, so it stands alone.
"use strict";

const { spawn } = require("node:child_process");
const { createRequire } = require("node:module");

/** The SDK exits with this code once it has reported the program's error itself. */
const ALREADY_REPORTED = 32;

let runner;
try {
  runner = require.resolve("@pulumi/pulumi/cmd/run", { paths: [process.cwd()] });
} catch {
  console.error(`@pulumi/pulumi cannot be found from ${process.cwd()}. Run "npm install" there.`);
  process.exit(1);
}
const fromSdk = createRequire(runner);
const grpc = fromSdk("@grpc/grpc-js");
const { Empty } = fromSdk("google-protobuf/google/protobuf/empty_pb");
const { LanguageRuntimeService } = fromSdk("../../proto/language_grpc_pb");
const { GetRequiredPluginsResponse, RunResponse } = fromSdk("../../proto/language_pb");
const { PluginInfo } = fromSdk("../../proto/plugin_pb");

const engineAddress = process.argv.at(-1);
const programs = new Set();

function signalPrograms(signal) {
  for (const program of programs) program.kill(signal);
}

/** Splits at spaces, but not between quotes. */
function words(text) {
  return (text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/(["'])(.*?)\1/g, "$2"));
}

function startProgram(request) {
  const info = request.getInfo();
  const { typescript = true, tsconfig, nodeargs = "" } = info.getOptions()?.toJavaScript() ?? {};
  const args = [
    ...words(nodeargs),
    runner,
    `--monitor=${request.getMonitorAddress()}`,
    `--engine=${engineAddress}`,
    `--organization=${request.getOrganization()}`,
    `--project=${request.getProject()}`,
    `--stack=${request.getStack()}`,
    `--root-directory=${info.getRootDirectory()}`,
    `--pwd=${request.getPwd()}`,
    `--parallel=${request.getParallel()}`,
    ...(request.getDryrun() ? ["--dry-run=true"] : []),
    info.getEntryPoint() || ".",
    ...request.getArgsList(),
  ];
  const env = {
    ...process.env,
    PULUMI_NODEJS_TYPESCRIPT: String(typescript),
    PULUMI_NODEJS_TSCONFIG_PATH: tsconfig,
    PULUMI_CONFIG: JSON.stringify(Object.fromEntries(request.getConfigMap().toArray())),
    PULUMI_CONFIG_SECRET_KEYS: JSON.stringify(request.getConfigsecretkeysList()),
  };
  return spawn(process.execPath, args, { env, stdio: ["ignore", "inherit", "inherit"] });
}

function run({ request }, reply) {
  const program = startProgram(request);
  const response = new RunResponse();
  programs.add(program);
  program.on("error", (error) => response.setError(`Problem executing program: ${error.message}`));
  program.on("close", (code, signal) => {
    programs.delete(program);
    if (code === ALREADY_REPORTED) response.setBail(true);
    else if (signal) response.setError(`Program exited with signal: ${signal}`);
    else if (code > 0) response.setError(`Program exited with non-zero exit code: ${code}`);
    reply(null, response);
  });
}

function stop(signal) {
  signalPrograms(signal);
  process.exit(0);
}

const server = new grpc.Server({ "grpc.max_receive_message_length": -1 });
server.addService(LanguageRuntimeService, {
  run,
  getPluginInfo: (_call, reply) => reply(null, new PluginInfo()),
  getRequiredPlugins: (_call, reply) => reply(null, new GetRequiredPluginsResponse()),
  cancel: (_call, reply) => {
    signalPrograms("SIGINT");
    reply(null, new Empty());
  },
});
server.bindAsync("127.0.0.1:0", grpc.ServerCredentials.createInsecure(), (error, port) => {
  if (error) throw error;
  process.stdout.write(`${port}\n`);
});

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stop);

// An engine that is killed says no goodbye. Its children only get a new parent.
const engine = process.ppid;
setInterval(() => process.ppid !== engine && stop("SIGTERM"), 1000).unref();
