import _ from "lodash";
import { z } from "zod";
import { flag, integer, readFields } from "../kernel/fields";
import { invalidParameter } from "../kernel/reply";
import type { Principal } from "../kernel/tokens";
import { unlessEmpty, type Wire } from "../kernel/wire";
import type { Cloud } from "../kernel/workspace";
import { refuseOtherClouds } from "./cloud-attributes";
import type { ComputeEnvironment } from "./environment";
import { nodeType, ZONES } from "./node-types";
import { customTags } from "./spec-fields";

const PoolFields = z.looseObject({
  instance_pool_name: z.string().min(1).max(100),
  node_type_id: z.string(),
  min_idle_instances: integer(0).optional(),
  max_capacity: integer(0).optional(),
  idle_instance_autotermination_minutes: integer(0, 10_000).optional(),
  custom_tags: customTags.optional(),
  enable_elastic_disk: flag.optional(),
  preloaded_spark_versions: z.array(z.string()).max(1).optional(),
  preloaded_docker_images: z
    .array(z.looseObject({ url: z.string() }))
    .max(1)
    .optional(),
  aws_attributes: z
    .looseObject({ availability: z.enum(["SPOT", "ON_DEMAND"]), zone_id: z.string(), instance_profile_arn: z.string() })
    .partial()
    .optional(),
  azure_attributes: z.looseObject({ availability: z.enum(["SPOT_AZURE", "ON_DEMAND_AZURE"]).optional() }).optional(),
});
type PoolFields = z.infer<typeof PoolFields>;

/** An edit that omits these keeps them, and one that changes them fails. */
const IMMUTABLE = [
  "enable_elastic_disk",
  "aws_attributes.instance_profile_arn",
  "gcp_attributes",
  "disk_spec",
  "preloaded_spark_versions",
  "preloaded_docker_images",
  "node_type_flexibility",
];

/** The service describes these as editable, though its edit request has no place for them. */
const CLOUD_SETTINGS = [
  "aws_attributes.availability",
  "aws_attributes.zone_id",
  "aws_attributes.spot_bid_price_percent",
  "azure_attributes.availability",
  "azure_attributes.spot_bid_max_price",
];

const RESERVATION = "azure_attributes.capacity_reservation_group";

const DEFAULTS = { min_idle_instances: 0, idle_instance_autotermination_minutes: 60, enable_elastic_disk: true };
const CLOUD_DEFAULTS: Record<Cloud, Wire> = {
  aws: { aws_attributes: { availability: "SPOT", zone_id: "auto", spot_bid_price_percent: 100 } },
  azure: { azure_attributes: { availability: "ON_DEMAND_AZURE", spot_bid_max_price: -1 } },
  gcp: { max_capacity: 1000, gcp_attributes: { gcp_availability: "ON_DEMAND_GCP", zone_id: "HA" } },
};

export interface Pool {
  readonly id: string;
  readonly creator: string;
  fields: PoolFields;
  deleted: boolean;
}

/** The instance pools of one workspace. */
export class Pools {
  readonly #byId = new Map<string, Pool>();

  constructor(private readonly compute: ComputeEnvironment) {}

  all(): Pool[] {
    return [...this.#byId.values()].filter((pool) => !pool.deleted);
  }

  /** Also finds a deleted pool. */
  find(id: string | undefined): Pool | undefined {
    return this.#byId.get(id ?? "");
  }

  get(id: string, evenDeleted = false): Pool {
    const pool = this.find(id);
    if (pool && (evenDeleted || !pool.deleted)) return pool;
    throw this.compute.missing(`Can't find an instance pool with id: ${id}.`);
  }

  create(sent: unknown, caller: Principal): Pool {
    const fields = this.#complete(readFields(PoolFields, sent));
    const id = `${this.compute.datedId()}-pool-${this.compute.ids.hex(8)}`;
    const pool = { id, creator: caller.name, fields, deleted: false };
    this.#byId.set(id, pool);
    return pool;
  }

  edit(pool: Pool, sent: unknown): void {
    const { switches } = this.compute;
    const fields = readFields(PoolFields, sent);
    const isSameType = [pool.fields.node_type_id, this.#shownType(pool.fields)].includes(fields.node_type_id);
    if (!isSameType && !switches.poolNodeTypeEditIgnored) {
      throw invalidParameter("The node type of an instance pool cannot be changed.");
    }
    const changed = IMMUTABLE.find(
      (path) => _.has(fields, path) && !_.isEqual(_.get(fields, path), _.get(pool.fields, path)),
    );
    if (changed !== undefined) throw invalidParameter(`The field '${changed}' of an instance pool cannot be changed.`);
    if (_.isEmpty(fields.custom_tags)) fields.custom_tags = pool.fields.custom_tags;

    const blocks = ["aws_attributes", "azure_attributes"];
    const kept = switches.poolEditKeepsOmitted ? pool.fields : _.pick(pool.fields, [...IMMUTABLE, ...blocks]);
    const next: Wire = _.cloneDeep({ ...kept, ..._.omit(fields, blocks), node_type_id: pool.fields.node_type_id });
    if (!switches.poolEditKeepsReservation) _.unset(next, RESERVATION);
    const taken = [RESERVATION, ...(switches.poolCloudAttributesEditable ? CLOUD_SETTINGS : [])];
    pool.fields = this.#complete(readFields(PoolFields, _.merge(next, _.pick(fields, taken))), pool);
  }

  /** `machinesInUse` is by the id of each pool. A list counts them once for all its pools. */
  view(pool: Pool, machinesInUse: ReadonlyMap<string, number>): Wire {
    const { id, fields } = pool;
    const used = machinesInUse.get(id) ?? 0;
    return this.compute.withUnknownFields({
      ...fields,
      instance_pool_id: id,
      node_type_id: this.#shownType(fields),
      custom_tags: unlessEmpty(fields.custom_tags),
      preloaded_docker_images: unlessEmpty(
        fields.preloaded_docker_images?.map(
          (docker_image) => this.compute.withoutPasswords({ docker_image }).docker_image,
        ),
      ),
      default_tags: {
        Vendor: "Databricks",
        DatabricksInstancePoolId: id,
        DatabricksInstancePoolCreatorId: pool.creator,
        ...this.compute.workspace.defaultTags,
      },
      state: pool.deleted ? "DELETED" : "ACTIVE",
      stats: { used_count: used, idle_count: fields.min_idle_instances, pending_used_count: 0, pending_idle_count: 0 },
      status: {},
    });
  }

  #shownType({ node_type_id: type }: PoolFields): string {
    return type.includes("-fleet.") && this.compute.switches.fleetPoolShowsMember
      ? type.replace("d-fleet", "5d")
      : type;
  }

  #complete(sent: PoolFields, edited?: Pool): PoolFields {
    const { cloud } = this.compute.workspace;
    const name = sent.instance_pool_name;
    if (this.all().some((other) => other !== edited && other.fields.instance_pool_name === name)) {
      throw invalidParameter(`An instance pool with the name '${name}' already exists.`);
    }
    if ((sent.min_idle_instances ?? 0) > (sent.max_capacity ?? Infinity)) {
      throw invalidParameter("min_idle_instances cannot be greater than max_capacity.");
    }
    refuseOtherClouds(cloud, sent);
    nodeType(this.compute.workspace, sent.node_type_id);
    sent.preloaded_spark_versions?.forEach((key) => this.compute.requireRuntime(key));
    const fields: PoolFields = _.merge({}, DEFAULTS, CLOUD_DEFAULTS[cloud], sent);
    if (fields.aws_attributes?.zone_id === "auto") fields.aws_attributes.zone_id = ZONES.aws[0];
    return fields;
  }
}
