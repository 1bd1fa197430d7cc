import { createRequire } from "node:module";
import { promisify } from "node:util";
import * as pulumi from "@pulumi/pulumi";
import { pickBy } from "lodash";
import { readInvokeAnswer } from "./invoke-answer";

/** What a backend without organisations calls its only one. */
const NO_ORGANIZATION = "organization";

const INVOKE = "/pulumirpc.ResourceMonitor/Invoke";

/** The SDK's gRPC client, as far as it is used here. */
interface Monitor {
  makeUnaryRequest(
    path: string,
    write: () => Buffer,
    read: (bytes: Buffer) => unknown,
    request: object,
    reply: (error: Error | null, answer: unknown) => void,
  ): void;
}

type StoredStack = Record<string, { readonly type: string; readonly outputs: Record<string, unknown> }>;

/**
 * The type and outputs of each resource in the stack's stored state whose type starts as given, by URN, with secrets in the clear. The engine gives
 * no ids, and leaves out replaced resources that are waiting to be deleted.
 *
 * `runtime.invoke` is not used, as it would make live resources of the references among other packages' outputs.
 */
export async function readStackState(typePrefix: string): Promise<StoredStack> {
  const fromSdk = createRequire(require.resolve("@pulumi/pulumi"));
  const { ResourceInvokeRequest } = fromSdk("./proto/resource_pb") as typeof import("@pulumi/pulumi/proto/resource_pb");
  const { Struct } = fromSdk("google-protobuf/google/protobuf/struct_pb") as {
    Struct: { fromJavaScript(value: object): never };
  };
  const [organization, project, stack] = [pulumi.getOrganization(), pulumi.getProject(), pulumi.getStack()];
  const stackName = organization === NO_ORGANIZATION ? stack : `${organization}/${project}/${stack}`;
  const request = new ResourceInvokeRequest();
  request.setTok("pulumi:pulumi:readStackResourceOutputs");
  request.setArgs(Struct.fromJavaScript({ stackName }));

  const monitor = pulumi.runtime.getMonitor() as unknown as Monitor;
  const write = (): Buffer => Buffer.from(request.serializeBinary());
  const answer = await promisify(monitor.makeUnaryRequest.bind(monitor))(INVOKE, write, readInvokeAnswer, request);
  return pickBy((answer as { outputs: StoredStack }).outputs, ({ type }) => type.startsWith(typePrefix));
}
