import { promisify } from "node:util";
import * as grpc from "@grpc/grpc-js";
import { LanguageRuntimeClient } from "@pulumi/pulumi/proto/language_grpc_pb";
import { RunRequest } from "@pulumi/pulumi/proto/language_pb";
import { ResourceMonitorService } from "@pulumi/pulumi/proto/resource_grpc_pb";
import { serving } from "./inline.js";

const insecure = grpc.credentials.createInsecure();

/** An engine that turns a program away at its first calls. */
async function engineAt(address: string) {
  const server = new grpc.Server();
  const refuse = (_call, reply) => reply({ code: grpc.status.CANCELLED, details: "reached the engine" });
  server.addService(ResourceMonitorService, { supportsFeature: refuse, registerResource: refuse });
  const port = await promisify(server.bindAsync.bind(server))(address, grpc.ServerCredentials.createInsecure());
  return { address: `127.0.0.1:${port}`, stop: promisify(server.tryShutdown.bind(server)) };
}

const runAgainst = (engine: string) =>
  serving(
    () => ({}),
    async (address) => {
      const client = new LanguageRuntimeClient(address, insecure);
      const request = new RunRequest().setProject("scenario").setStack("test").setMonitorAddress(engine);
      return promisify(client.run.bind(client))(request).finally(() => client.close());
    },
  );

test("a program reaches an engine on the port where an earlier program lost its own", async () => {
  const first = await engineAt("127.0.0.1:0");
  await first.stop();
  await expect(runAgainst(first.address)).rejects.toThrow("UNAVAILABLE");

  const second = await engineAt(first.address);
  await expect(runAgainst(second.address).finally(second.stop)).rejects.toThrow("reached the engine");
});
