import _ from "lodash";
import type { Emulator } from "../../../src/emulator/index.js";
import type { Declare, Result } from "../../direct/index.js";
import { REGION } from "../account/parts.js";

export { accountStack, brief, configIn, REGION, SERVERLESS } from "../account/parts.js";

const GROUP = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/data/providers";

export const LAKE = { resourceId: `${GROUP}/Microsoft.Storage/storageAccounts/lake`, groupId: "dfs" };
export const LINK = {
  resourceId: `${GROUP}/Microsoft.Network/privateLinkServices/db`,
  domainNames: ["db.example.com"],
};
export const SERVICE = { endpointService: "com.amazonaws.vpce.eu-west-1.vpce-svc-a", domainNames: ["db.example.com"] };
export const S3 = { endpointService: "com.amazonaws.eu-west-1.s3", resourceNames: ["acme-lake"] };

/** The `egress` of a policy that allows nothing but what is given. */
export const restricted = (access = {}) => ({ networkAccess: { restrictionMode: "RESTRICTED_ACCESS", ...access } });
export const allowing = (...domains: string[]) =>
  restricted({ allowedInternetDestinations: domains.map((destination) => ({ destination })) });

export const bodiesOf = ({ requests }: Result) => _.map(_.filter(requests, "write"), "body");

export const config =
  (args = {}, name = "europe") =>
  (declare: Declare) =>
    declare("NetworkConnectivityConfig", name, { region: REGION, ...args });

export const configNames = (service: Emulator) => _.map(service.networking.configs.list(), "name");
