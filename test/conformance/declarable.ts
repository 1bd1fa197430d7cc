import _ from "lodash";
import { z } from "zod";
import { bodyOf } from "../../src/providers/azure/workspace-body.js";
import { resourceTypeOf } from "../../src/providers/registry.js";
import { toWire, unwrapped } from "../../src/resources/core/index.js";
import type { Sent } from "./models.js";

/** A value with every field that a schema has, at every depth. It is not valid, as fields exclude each other. */
function everything(given: z.core.$ZodType, above: readonly z.core.$ZodType[] = []): unknown {
  const schema = unwrapped(given) as z.core.$ZodType;
  if (above.includes(schema)) return undefined;
  const inside = (part: z.core.$ZodType) => everything(part, [...above, schema]);
  if (schema instanceof z.ZodObject) return _.mapValues(_.omit(schema.shape, "extra"), inside);
  if (schema instanceof z.ZodArray) return [inside(schema.element)];
  // A map's keys are the user's.
  if (schema instanceof z.ZodRecord) return {};
  if (schema instanceof z.ZodPipe) return inside(schema.in);
  if (!(schema instanceof z.ZodUnion)) return "value";
  const blocks = schema.options.map(inside).filter(_.isObject);
  return blocks.length > 0 ? _.merge(blocks[0], ...blocks.slice(1)) : "value";
}

const post = (path: string, body: object): Sent => ({ method: "POST", path, body });
const inAccount = (collection: string) => (wire: object) => [post(`/api/2.0/accounts/a/${collection}`, wire)];
const inArm = (kind: string, body: object): Sent => ({ method: "PUT", path: `/subscriptions/s/${kind}/name`, body });

/** The requests into which each resource's arguments go, from those in the API's spelling, or else as declared. */
const REQUESTS: Record<string, (wire, args) => Sent[]> = {
  Cluster: ({ libraries, ...wire }) => [
    ...["create", "edit"].map((call) => post(`/api/2.1/clusters/${call}`, _.omit(wire, "is_pinned", "restart_on"))),
    post("/api/2.0/libraries/install", { libraries }),
  ],
  Library: ({ cluster_id, ...library }) => [post("/api/2.0/libraries/install", { cluster_id, libraries: [library] })],
  ClusterPolicy: (wire) => ["create", "edit"].map((call) => post(`/api/2.0/policies/clusters/${call}`, wire)),
  InstancePool: (wire) => [post("/api/2.0/instance-pools/create", wire)],
  Job: (wire) => [post("/api/2.2/jobs/create", wire), post("/api/2.2/jobs/reset", { new_settings: wire })],
  AwsWorkspace: inAccount("workspaces"),
  GcpWorkspace: inAccount("workspaces"),
  AwsNetwork: inAccount("networks"),
  GcpNetwork: inAccount("networks"),
  CustomerManagedKey: inAccount("customer-managed-keys"),
  PrivateAccessSettings: inAccount("private-access-settings"),
  VpcEndpoint: inAccount("vpc-endpoints"),
  AzureWorkspace: (_wire, args) => [inArm("workspaces", bodyOf(args))],
  Elastigroup: (_wire, args) => [
    post("/aws/ec2/group", { group: _.omit(args, "accountId") }),
    {
      method: "PUT",
      path: "/aws/ec2/group/g/roll",
      body: everything(resourceTypeOf("Elastigroup").definition.schema.shape.roll),
    },
  ],
};

/** The resources that send their arguments on as they are. The others build each request by hand, from a few fields. */
export const PASSED_ON = Object.keys(REQUESTS);

/** Requests that hold every field that a program can declare on a resource. */
export function declarable(type: string): Sent[] {
  const { schema, rules } = resourceTypeOf(type).definition;
  const args = _.omitBy(everything(schema) as object, (_value, field) => rules[field]?.isOption);
  return REQUESTS[type](toWire(schema, args), args);
}
