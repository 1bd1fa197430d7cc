import type { Provisioning } from "../../api/account/provisioning";
import { type VpcEndpointDeclaration, vpcEndpointDefinition } from "../../resources/account/vpc-endpoint";
import type { Step } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { type ConfigurationHandler, configurationHandler } from "./configuration";

const registration = configurationHandler(vpcEndpointDefinition, {
  collection: (api) => api.endpoints,
  cloud: ({ awsVpcEndpointId, gcpVpcEndpointInfo }) =>
    awsVpcEndpointId ? "aws" : gcpVpcEndpointInfo ? "gcp" : undefined,
});

export const vpcEndpoint: ConfigurationHandler<VpcEndpointDeclaration> = {
  ...registration,
  timeoutMinutes: 15,

  async create(step) {
    const { id } = await registration.create(step);
    step.made(id);
    await accepted(step, id);
    return { id };
  },

  async update(step) {
    if (step.tasks.size > 0) await accepted(step, step.id);
    return {};
  },
};

/** Only an endpoint on AWS has to be accepted. */
async function accepted(step: Step<VpcEndpointDeclaration, Provisioning>, id: string): Promise<void> {
  if (step.args.awsVpcEndpointId === undefined) return;
  const state = await step.wait<string>(async () => {
    const endpoint = await step.api.endpoints.cache.fresh(id);
    const now = endpoint ? String(endpoint.state) : "deleted";
    return /^pending/i.test(now) ? { status: now } : { done: now };
  });
  if (state.toLowerCase() === "available") return;
  throw new Refusal(
    `is ${state}, and cannot be used. Check in AWS that the endpoint is for a Databricks service in this region.`,
  );
}
