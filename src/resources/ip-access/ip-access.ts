import type * as pulumi from "@pulumi/pulumi";
import { uniq } from "lodash";
import { z } from "zod";
import { asSet, inPlace, isObject, type Json, type JsonObject, keyedBy } from "../../diff";
import { checkLevel, levelFields, levelRules } from "../access/principal-fields";
import { INSTEAD_OF_PROVIDER_CONFIG } from "../connections";
import {
  type Advice,
  type Claim,
  type Definition,
  eachKnown,
  type Inputs,
  listed,
  type Outputs,
  Resource,
  whenKnown,
} from "../core";
import { checkLabels, checkSize, EVERY_ADDRESS, hasHostBits, ipList, MAX_VALUES, valuesIn } from "./lists";

const schema = z.strictObject({
  ...levelFields,
  /**
   * Whether IP lists are enforced, others' lists included. When it is no longer declared, the switch goes back to what
   * it was. Default: the switch is left alone.
   */
  enabled: z.boolean().optional(),
  /** The lists, in any order, with at most 1,000 values in all. Only those with a declared label are owned. */
  lists: z.array(ipList).optional(),
});

export type IpAccessDeclaration = z.infer<typeof schema>;

/** The parent in which labels and the switch are claimed. */
export const IP_ACCESS = "IP access";

/** The switch's name among the claimed labels, none of which can be empty. */
export const THE_SWITCH = "";

/** Is claimed as well by a resource that declares `enabled: true`, so that no other switches lists off. */
export const SWITCHED_ON = "(switched on)";

/** The output that holds whether IP lists were on when `enabled` was first declared. */
export const WAS_ENABLED = "__plumblineWasEnabled";

function claimOn(args: IpAccessDeclaration): Claim {
  const labels = args.lists?.map(({ label }) => label) ?? [];
  if ("enabled" in args) labels.push(THE_SWITCH);
  if (whenKnown(() => args.enabled) === true) labels.push(SWITCHED_ON);
  return { parent: IP_ACCESS, items: labels, at: ["lists"] };
}

/** A declared list is in force, so it is drift if someone disables it. A repeated address would only use up room. */
function asHeld(list: Json): Json {
  if (!isObject(list)) return list;
  const { ipAddresses } = list;
  return { ...list, ...(Array.isArray(ipAddresses) && { ipAddresses: uniq(ipAddresses) }), enabled: true };
}

function withListsAsHeld(args: JsonObject): JsonObject {
  return Array.isArray(args.lists) ? { ...args, lists: args.lists.map(asHeld) } : args;
}

const hasAllowList = ({ enabled, lists = [] }: IpAccessDeclaration): boolean =>
  enabled !== false && lists.some(({ listType }) => listType === "ALLOW");

const onLosingAllowLists: Advice<IpAccessDeclaration> = ({ args, applied }) =>
  applied && hasAllowList(applied) && args.enabled !== false && !hasAllowList(args)
    ? "no longer declares an allow list. Unless others have one, any address that is not blocked gets in."
    : undefined;

const onHostBits: Advice<IpAccessDeclaration> = ({ args, applied }) => {
  const deployed = applied?.lists?.flatMap(({ ipAddresses }) => ipAddresses) ?? [];
  const wide: string[] = [];
  eachKnown(args.lists, ({ label, ipAddresses }) =>
    eachKnown(ipAddresses, (value) => {
      if (hasHostBits(value) && !deployed.includes(value)) wide.push(`${value} in ${JSON.stringify(label)}`);
    }),
  );
  if (wide.length === 0) return undefined;
  return (
    `has ${listed(wide)}. Such a value covers all of its block, and not just that address. Write the block with its ` +
    `first address, or the address with no "/".`
  );
};

const onLosingTheSwitch: Advice<IpAccessDeclaration> = ({ args, applied }) =>
  applied?.enabled === true && args.enabled === undefined
    ? "no longer declares enabled. If IP lists were off before it did, they go off again, and any address gets in."
    : undefined;

const onRoomToSwitchOn: Advice<IpAccessDeclaration> = ({ args, applied }) =>
  args.enabled === true && applied?.enabled !== true && valuesIn(args.lists) + EVERY_ADDRESS.length > MAX_VALUES
    ? `cannot switch IP lists on with so many values, as that takes room for ${EVERY_ADDRESS.length} more. Unless ` +
      `they are on already, deploy with fewer first, and then add the rest.`
    : undefined;

const reason = "IP lists cannot move between workspaces or accounts";
const inLists = "Give it inside an entry of lists.";

export const ipAccessDefinition: Definition<IpAccessDeclaration> = {
  type: "IpAccess",
  schema,
  rules: {
    workspace: { ...levelRules.workspace, reason },
    account: { ...levelRules.account, reason },
    enabled: inPlace(),
    lists: inPlace({ as: keyedBy("label") }),
    "lists.ipAddresses": inPlace({ as: asSet }),
  },
  expand: withListsAsHeld,
  outputs: [WAS_ENABLED],
  claims: { IpAccess: claimOn },
  entryNames: { lists: "label" },
  insteadOf: {
    ...INSTEAD_OF_PROVIDER_CONFIG,
    label: inLists,
    listType: inLists,
    ipAddresses: inLists,
    "lists.enabled": "A declared list is always enabled. To lift it, take it out of lists.",
  },
  checks: [
    checkLevel,
    ({ lists }, report) => checkLabels(lists, report),
    ({ lists }, report) => checkSize(lists, report),
  ],
  advice: [onLosingTheSwitch, onLosingAllowLists, onHostBits, onRoomToSwitchOn],
};

export interface IpAccessArgs extends Inputs<IpAccessDeclaration> {}

export interface IpAccess extends Outputs<IpAccessDeclaration> {}

/**
 * The IP access lists of a workspace or the account, and the switch that enforces them. It orders its writes so that the
 * one who deploys is never shut out: a change that would do that is refused, and the lists stay as they were.
 *
 * @example
 * new IpAccess("company", {
 *   enabled: true,
 *   lists: [
 *     { label: "office", listType: "ALLOW", ipAddresses: ["198.51.100.0/24"] },
 *     { label: "ci", listType: "ALLOW", ipAddresses: ["203.0.113.7"] },
 *   ],
 * });
 */
export class IpAccess extends Resource {
  constructor(name: string, args: IpAccessArgs, opts?: pulumi.CustomResourceOptions) {
    super(ipAccessDefinition, name, args, opts);
  }
}
