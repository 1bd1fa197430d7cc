import _ from "lodash";
import { z } from "zod";
import { integer, readFields } from "../kernel/fields";
import { invalidParameter } from "../kernel/reply";
import type { Principal } from "../kernel/tokens";
import { isWire, parseJson, toJson, unlessEmpty, type Wire } from "../kernel/wire";
import type { ComputeEnvironment } from "./environment";
import { Library } from "./library";
import { POLICY_FAMILIES, policyFamily } from "./policy-families";
import { readRules, type Rules } from "./policy-rules";

const PolicyFields = z.looseObject({
  name: z.string().min(1).max(100),
  definition: z.string().optional(),
  description: z.string().max(1000).optional(),
  max_clusters_per_user: integer(0).optional(),
  libraries: z.array(Library).max(500).optional(),
  policy_family_id: z.string().optional(),
  policy_family_definition_overrides: z.string().optional(),
});
type PolicyFields = z.infer<typeof PolicyFields>;

export interface Policy {
  readonly id: string;
  readonly createdAt: number;
  /** Built-in policies have none. */
  readonly creator?: string;
  fields: PolicyFields;
}

/** A policy's own definition byte for byte, or its family's with the overrides applied. */
function definitionOf({
  definition = "{}",
  policy_family_id,
  policy_family_definition_overrides,
}: PolicyFields): string {
  if (policy_family_id === undefined) return definition;
  const overrides = _.attempt(parseJson, policy_family_definition_overrides ?? "{}");
  if (!isWire(overrides)) throw invalidParameter("policy_family_definition_overrides must be a JSON object.");
  return toJson({ ...(parseJson(policyFamily(policy_family_id).definition) as Wire), ...overrides });
}

/** The cluster policies of one workspace. */
export class Policies {
  readonly #byId = new Map<string, Policy>();

  constructor(private readonly compute: ComputeEnvironment) {
    for (const { name, description, policy_family_id } of POLICY_FAMILIES) {
      this.#add({ name, description, policy_family_id });
    }
  }

  all(): Policy[] {
    return [...this.#byId.values()];
  }

  find(id: string | undefined): Policy | undefined {
    return this.#byId.get(id ?? "");
  }

  get(id: string): Policy {
    if (!/^[\dA-F]+$/i.test(id)) throw invalidParameter(`'${id}' is not a valid cluster policy ID`);
    const policy = this.find(id);
    if (!policy) throw this.compute.missing(`Can't find a cluster policy with id: ${id}.`);
    return policy;
  }

  rules(id: string): Rules {
    return readRules(definitionOf(this.get(id).fields), this.compute.runtimes);
  }

  create(sent: unknown, caller: Principal): Policy {
    return this.#add(this.#read(sent), caller.name);
  }

  edit(policy: Policy, sent: unknown): void {
    const fields = this.#read(sent, policy);
    if (!policy.creator && fields.policy_family_id !== policy.fields.policy_family_id) {
      throw invalidParameter("The policy family of a default policy cannot be changed.");
    }
    policy.fields = fields;
  }

  delete(policy: Policy): void {
    if (!policy.creator) throw invalidParameter(`Default policy ${policy.id} cannot be deleted.`);
    this.#byId.delete(policy.id);
  }

  view({ id, createdAt, creator, fields }: Policy): Wire {
    return this.compute.withUnknownFields({
      ...fields,
      policy_id: id,
      definition: definitionOf(fields),
      libraries: unlessEmpty(fields.libraries),
      created_at_timestamp: createdAt,
      creator_user_name: creator,
      is_default: !creator,
    });
  }

  #add(fields: PolicyFields, creator?: string): Policy {
    const policy = { id: this.compute.ids.hex(16).toUpperCase(), createdAt: this.compute.now(), creator, fields };
    this.#byId.set(policy.id, policy);
    return policy;
  }

  #read(sent: unknown, edited?: Policy): PolicyFields {
    const fields = readFields(PolicyFields, sent);
    const name = fields.name.toLowerCase();
    if (this.all().some((other) => other !== edited && other.fields.name.toLowerCase() === name)) {
      throw invalidParameter(`A cluster policy with the name '${fields.name}' already exists.`);
    }
    if (fields.policy_family_id !== undefined && fields.definition !== undefined) {
      throw invalidParameter("policy_family_id and definition cannot be used together.");
    }
    if (fields.policy_family_id === undefined && fields.policy_family_definition_overrides !== undefined) {
      throw invalidParameter("policy_family_definition_overrides requires policy_family_id.");
    }
    if (fields.max_clusters_per_user === 0 && this.compute.switches.zeroClusterLimitRefused) {
      throw invalidParameter("max_clusters_per_user must be at least 1.");
    }
    definitionOf(fields);
    return fields;
  }
}
