import { join } from "node:path";
import { Server, ServerCredentials } from "@grpc/grpc-js";
import { EngineService } from "@pulumi/pulumi/proto/engine_grpc_pb";
import { engineLog } from "../../src/sdk-internals/engine-log.js";
import { temporaryFolder } from "../engine/folders.js";

const warning = { urn: "urn:etl", level: "warning", text: 'Cluster "etl" restarts.' } as const;
const PRINTED = [['warning: Cluster "etl" restarts.\n']];

let printed: jest.SpyInstance;
beforeEach(() => void (printed = jest.spyOn(process.stderr, "write").mockImplementation(() => true)));
afterEach(() => jest.restoreAllMocks());

test("a warning that the engine does not take goes to standard error, and a status goes nowhere", async () => {
  const server = new Server();
  server.addService(EngineService, { log: (_call, answer) => answer(new Error("shutting down")) });
  const port = await new Promise((resolve) =>
    server.bindAsync("127.0.0.1:0", ServerCredentials.createInsecure(), (_error, bound) => resolve(bound)),
  );
  const send = engineLog(`127.0.0.1:${port}`);

  await Promise.all([send(warning), send({ ...warning, level: "status" })]);
  server.forceShutdown();

  expect(printed.mock.calls).toEqual(PRINTED);
});

test("a warning goes to standard error if the SDK's internals have moved", async () => {
  const sdk = join(temporaryFolder(), "index.js");

  await engineLog("", () => sdk)(warning);

  expect(printed.mock.calls).toEqual(PRINTED);
});
