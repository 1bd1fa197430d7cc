import type { Wire } from "../kernel/wire";
import type { Account } from "./account";
import type { Collection, Configuration } from "./configuration";
import { CONFIGURATION_TYPES } from "./configuration-types";

export function addConfigurationRoutes(account: Account): void {
  const { configurations, workspaces } = account;
  const view = (configuration: Configuration): Wire => configurations.view(configuration, workspaces);
  for (const collection of Object.keys(CONFIGURATION_TYPES) as Collection[]) {
    account.route(`POST ${collection}`, ({ body }) => view(configurations.create(collection, body)));
    account.route(`GET ${collection}`, () => configurations.all(collection).map(view));
    account.route(`GET ${collection}/:id`, ({ params }) => view(configurations.get(collection, params.id)));
    account.route(`DELETE ${collection}/:id`, ({ params }) => {
      const configuration = configurations.get(collection, params.id);
      configurations.delete(configuration, workspaces);
      return account.deleted(view(configuration));
    });
  }
  account.route("PUT private-access-settings/:id", ({ params, body }) => {
    const configuration = configurations.get("private-access-settings", params.id);
    configurations.overwrite(configuration, body);
    return view(configuration);
  });
}
