import _ from "lodash";
import { z } from "zod";
import { flag } from "../kernel/fields";
import type { Wire } from "../kernel/wire";
import type { Collection, Configuration, ConfigurationLookup, ConfigurationUsage } from "./configuration";
import type { AccountEnvironment } from "./environment";

/** What is particular to one type of configuration. */
export interface ConfigurationType {
  /** As errors call it. */
  noun: string;
  idField: string;
  nameField?: string;
  schema: z.ZodType<Wire>;
  /** Validates what was sent, and gives the fields that the service adds and stores. */
  admit?(account: AccountEnvironment, fields: Wire, configurations: ConfigurationLookup): Wire;
  /** The fields that depend on time or on other objects. */
  status?(account: AccountEnvironment, configuration: Configuration, workspaces: ConfigurationUsage): Wire;
}

const text = z.string().min(1);
const longName = z.string().min(4).max(256);
const ids = z.array(text);

function requireOneCloud(account: AccountEnvironment, fields: Wire, aws: string[], gcp: string): void {
  const given = aws.filter((name) => name in fields).length;
  if (given === (gcp in fields ? 0 : aws.length)) return;
  throw account.malformed(`Give either ${aws.join(", ")} or ${gcp}.`);
}

const credentials: ConfigurationType = {
  noun: "Credential",
  idField: "credentials_id",
  nameField: "credentials_name",
  schema: z.object({
    credentials_name: text,
    aws_credentials: z.object({ sts_role: z.object({ role_arn: text.startsWith("arn:") }) }),
  }),
  admit(account, fields) {
    account.requireRole(roleOf(fields), "credential");
    return { aws_credentials: { sts_role: { external_id: account.kernel.accountId } } };
  },
};

export const roleOf = (fields: Wire): unknown => _.get(fields, "aws_credentials.sts_role.role_arn");

const storage: ConfigurationType = {
  noun: "Storage configuration",
  idField: "storage_configuration_id",
  nameField: "storage_configuration_name",
  schema: z.object({
    storage_configuration_name: text,
    root_bucket_info: z.object({ bucket_name: text }),
    role_arn: text.optional(),
  }),
};

/** Whether two networks have a subnet or a security group in common. */
export const overlap = (a: Wire, b: Wire): boolean =>
  ["subnet_ids", "security_group_ids"].some((key) => _.intersection(a[key] as string[], b[key] as string[]).length > 0);

export const endpointsOf = (network: Wire): string[] => Object.values(network.vpc_endpoints ?? {}).flat() as string[];

const networks: ConfigurationType = {
  noun: "Network",
  idField: "network_id",
  nameField: "network_name",
  schema: z.object({
    network_name: longName,
    vpc_id: text.optional(),
    subnet_ids: ids.min(2).optional(),
    security_group_ids: ids.min(1).max(5).optional(),
    gcp_network_info: z
      .object({ network_project_id: text, vpc_id: text, subnet_id: text, subnet_region: text })
      .optional(),
    vpc_endpoints: z.object({ rest_api: ids, dataplane_relay: ids }).partial().optional(),
  }),
  admit(account, fields, configurations) {
    requireOneCloud(account, fields, ["vpc_id", "subnet_ids", "security_group_ids"], "gcp_network_info");
    for (const id of endpointsOf(fields)) configurations.referenced("vpc-endpoints", id);
    const conflicting = configurations.all("networks").find((other) => overlap(other.fields, fields));
    if (conflicting && account.switches.sharedSubnetsRefusedEarly) {
      throw account.malformed(`A subnet or security group is already used by network ${conflicting.id}.`);
    }
    return {};
  },
  status(_account, { id, fields, fault }, workspaces) {
    const user = workspaces.using(id);
    // The lists are sets, and come back in no particular order.
    const lists = _.mapValues(_.pick(fields, "subnet_ids", "security_group_ids"), (list) =>
      (list as string[]).toReversed(),
    );
    return {
      ...lists,
      vpc_status: fault ? "BROKEN" : user ? "VALID" : "UNATTACHED",
      workspace_id: user && BigInt(user.id),
      error_messages: fault && [fault],
    };
  },
};

const keys: ConfigurationType = {
  noun: "Customer-managed key",
  idField: "customer_managed_key_id",
  schema: z.object({
    use_cases: z.array(z.enum(["MANAGED_SERVICES", "STORAGE"])).min(1),
    aws_key_info: z
      .object({
        key_arn: text.startsWith("arn:"),
        key_alias: text.optional(),
        key_region: text.optional(),
        reuse_key_for_cluster_volumes: flag.optional(),
      })
      .optional(),
    gcp_key_info: z
      .object({
        kms_key_id: text,
        manual: flag.optional(),
        gcp_service_account: z.object({ service_account_email: text }).optional(),
      })
      .optional(),
  }),
  admit(account, fields) {
    requireOneCloud(account, fields, ["aws_key_info"], "gcp_key_info");
    const arn = _.get(fields, "aws_key_info.key_arn") as string | undefined;
    return arn ? { aws_key_info: { key_region: arn.split(":")[3] } } : {};
  },
};

const privateAccess: ConfigurationType = {
  noun: "Private access settings",
  idField: "private_access_settings_id",
  nameField: "private_access_settings_name",
  schema: z.object({
    private_access_settings_name: longName,
    region: text,
    public_access_enabled: flag.optional(),
    private_access_level: z.enum(["ACCOUNT", "ENDPOINT"]).default("ACCOUNT"),
    allowed_vpc_endpoint_ids: ids.optional(),
  }),
  admit({ kernel }, fields, configurations) {
    const allowed = (fields.allowed_vpc_endpoint_ids ?? []) as string[];
    for (const id of allowed) configurations.referenced("vpc-endpoints", id);
    return { public_access_enabled: fields.public_access_enabled ?? kernel.defaultWorkspace.cloud === "gcp" };
  },
};

const endpoints: ConfigurationType = {
  noun: "VPC endpoint",
  idField: "vpc_endpoint_id",
  nameField: "vpc_endpoint_name",
  schema: z.object({
    vpc_endpoint_name: text,
    aws_vpc_endpoint_id: text.optional(),
    region: text.optional(),
    gcp_vpc_endpoint_info: z.object({ project_id: text, psc_endpoint_name: text, endpoint_region: text }).optional(),
  }),
  admit(account, fields) {
    requireOneCloud(account, fields, ["aws_vpc_endpoint_id", "region"], "gcp_vpc_endpoint_info");
    const { ids } = account.kernel;
    const added = fields.gcp_vpc_endpoint_info
      ? { gcp_vpc_endpoint_info: { psc_connection_id: ids.digits(17), service_attachment_id: ids.hex(16) } }
      : { aws_account_id: ids.digits(12), aws_endpoint_service_id: `vpce-svc-${ids.hex(17)}` };
    return { use_case: "WORKSPACE_ACCESS", ...added };
  },
  status(account, { fields, createdAt }) {
    if (fields.gcp_vpc_endpoint_info) return {};
    const isPending = account.now() < createdAt + account.durations.endpointAcceptance;
    const finalState = account.endpointFinalStates.get(String(fields.aws_vpc_endpoint_id)) ?? "available";
    return { state: isPending ? "pendingAcceptance" : finalState };
  },
};

export const CONFIGURATION_TYPES: Readonly<Record<Collection, ConfigurationType>> = {
  credentials,
  "storage-configurations": storage,
  networks,
  "customer-managed-keys": keys,
  "private-access-settings": privateAccess,
  "vpc-endpoints": endpoints,
};
