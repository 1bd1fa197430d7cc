import { intersection } from "lodash";
import type { NetworkDetails } from "../../api/account/provisioning";
import { ServiceError } from "../../api/errors";
import { type AwsNetworkDeclaration, awsNetworkDefinition } from "../../resources/account/aws-network";
import { gcpNetworkDefinition } from "../../resources/account/gcp-network";
import type { Definition } from "../../resources/core";
import { type ConfigurationHandler, configurationHandler } from "./configuration";
import { withAdvice } from "./creation";
import type { ProvisionedCloud } from "./scope";

function networkHandler<Args>(definition: Definition<Args>, cloud: ProvisionedCloud): ConfigurationHandler<Args> {
  const handler = configurationHandler(definition, { collection: (api) => api.networks, cloud: () => cloud });
  return {
    ...handler,
    async delete(step, id) {
      await handler.delete(step, id);
      // Until it has gone, its subnets may count as taken.
      await step.wait(async () => ((await step.api.networks.cache.fresh(id)) ? { status: "deleting" } : { done: id }));
    },
  };
}

const plainAwsNetwork = networkHandler(awsNetworkDefinition, "aws");

export const awsNetwork: ConfigurationHandler<AwsNetworkDeclaration> = {
  ...plainAwsNetwork,
  async create(step) {
    try {
      return await plainAwsNetwork.create(step);
    } catch (error) {
      if (!(error instanceof ServiceError) || ![400, 409].includes(error.status)) throw error;
      const mine = [...step.args.subnetIds, ...step.args.securityGroupIds];
      const rival = (await step.api.networks.cache.all()).find(
        ({ subnet_ids = [], security_group_ids = [] }) =>
          intersection(mine, [...subnet_ids, ...security_group_ids]).length > 0,
      );
      if (!rival) throw error;
      throw withAdvice(
        error,
        `Network ${rival.network_id} has one of its subnets or security groups, and stays for as long as a workspace uses it. ` +
          "Give this network subnets and security groups of its own.",
      );
    }
  },
};

export const gcpNetwork = networkHandler(gcpNetworkDefinition, "gcp");

/** What Databricks found wrong with a network when a workspace tried it, each fault on a new line. */
export function faultsOf(network: NetworkDetails | undefined): string {
  const faults = network?.error_messages ?? [];
  return faults.map(({ error_type = "network", error_message }) => `\n  - ${error_type}: ${error_message}`).join("");
}
