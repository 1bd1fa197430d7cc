import { promisify } from "node:util";
import { runInThisContext } from "node:vm";
import * as grpc from "@grpc/grpc-js";
import { LanguageServer } from "@pulumi/pulumi/automation/server";
import { isGrpcError } from "@pulumi/pulumi/errors";
import { LanguageRuntimeService } from "@pulumi/pulumi/proto/language_grpc_pb";
import { grpcClientOptions } from "@pulumi/pulumi/runtime/settings";

// The SDK leaves an inline program's channels open, and they go on dialling an engine that has ended. In a shared pool,
// that failed connection would be handed to the next program whose engine happens to get the same port.
Object.assign(grpcClientOptions, { "grpc.use_local_subchannel_pool": 1 });

/** Declares resources. What it returns becomes the stack's outputs. */
export type Program = () => unknown;

/** Serves `program` to the engine, as the Automation API does, while `work` runs with its address. */
export async function serving<T>(program: Program, work: (address: string) => Promise<T>): Promise<T> {
  const server = new grpc.Server({ "grpc.max_receive_message_length": -1 });
  server.addService(LanguageRuntimeService, new LanguageServer(async () => program()) as never);
  const port = await promisify(server.bindAsync.bind(server))("127.0.0.1:0", grpc.ServerCredentials.createInsecure());
  if (served++ === 0) divertRejections();
  try {
    return await work(`127.0.0.1:${port}`);
  } finally {
    server.forceShutdown();
    if (--served === 0) restoreRejections();
  }
}

// The SDK learns that a program failed from unhandled rejections. Under jest it listens on a copy of `process` that
// never gets any, while jest listens on the real one and fails the test file.
const realProcess: NodeJS.Process = runInThisContext("process");
let jestListeners: NodeJS.UnhandledRejectionListener[] = [];
let served = 0;

function toSdk(reason: unknown, promise: Promise<unknown>): void {
  if (process.emit("unhandledRejection", reason, promise) || isGrpcError(reason as Error)) return;
  for (const listener of jestListeners) listener(reason, promise);
}

function divertRejections(): void {
  jestListeners = realProcess.listeners("unhandledRejection");
  realProcess.removeAllListeners("unhandledRejection").on("unhandledRejection", toSdk);
}

function restoreRejections(): void {
  realProcess.off("unhandledRejection", toSdk);
  for (const listener of jestListeners) realProcess.on("unhandledRejection", listener);
}
