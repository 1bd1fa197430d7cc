import { z } from "zod";
import { readFields } from "../kernel/fields";
import type { Kernel, WorkspaceCall } from "../kernel/kernel";
import { refusal } from "../kernel/reply";
import type { RouteOptions } from "../kernel/router";
import { type Compute, computeOf } from "./compute";

export interface ComputeCall extends WorkspaceCall {
  compute: Compute;
  /** The query of a GET, the body of anything else. */
  sent: unknown;
  caller: string;
}

export type AddRoute = (call: string, handle: (call: ComputeCall) => unknown, options?: RouteOptions) => void;

/** Adds routes given as `POST create` under a common prefix. */
export function routesUnder(kernel: Kernel, prefix: string): AddRoute {
  return (methodAndName, handle, options) => {
    const withState = (call: WorkspaceCall): unknown =>
      handle({
        ...call,
        compute: computeOf(call.workspace),
        sent: call.method === "GET" ? call.query : call.body,
        caller: call.principal.name,
      });
    kernel.workspaceRoute(methodAndName.replace(" ", ` ${prefix}/`), withState, options);
  };
}

const textField = (name: string): ((call: ComputeCall) => string) => {
  const schema = z.object({ [name]: z.string() });
  return ({ sent }) => String(readFields(schema, sent)[name]);
};

export const clusterId = textField("cluster_id");
export const policyId = textField("policy_id");
export const poolId = textField("instance_pool_id");
export const ownerName = textField("owner_username");

export function requireAdmin({ principal }: ComputeCall): void {
  if (!principal.isAdmin) throw refusal(403, "PERMISSION_DENIED", "Only workspace admins can do this.");
}
