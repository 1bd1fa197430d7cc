import { createRequire } from "node:module";
import { promisify } from "node:util";
import * as pulumi from "@pulumi/pulumi";
import { cloneDeepWith, pickBy } from "lodash";

/** What a backend without organisations calls its only one. */
const NO_ORGANIZATION = "organization";

interface Struct {
  toJavaScript(): unknown;
}

interface Monitor {
  invoke(request: object, reply: (error: Error | null, response: { getReturn(): Struct }) => void): void;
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
  const response = await promisify(monitor.invoke.bind(monitor))(request);
  const { outputs } = response.getReturn().toJavaScript() as { outputs: StoredStack };
  return revealed(pickBy(outputs, ({ type }) => type.startsWith(typePrefix)));
}

function revealed<T>(value: T): T {
  return cloneDeepWith(value, (part: unknown) =>
    pulumi.runtime.isRpcSecret(part) ? revealed<unknown>(pulumi.runtime.unwrapRpcSecret(part)) : undefined,
  ) as T;
}
