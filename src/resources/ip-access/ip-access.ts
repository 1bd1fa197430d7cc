import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { asSet, inPlace, isObject, type JsonObject, keyedBy } from "../../diff";
import { checkLevel, levelFields, levelRules } from "../access/principal-fields";
import { INSTEAD_OF_PROVIDER_CONFIG } from "../connections";
import { type Advice, type Claim, type Definition, type Inputs, type Outputs, Resource } from "../core";
import { checkLabels, checkSize, EVERY_ADDRESS, ipList, MAX_VALUES, valuesIn } from "./lists";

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

/** The output that holds whether IP lists were on when `enabled` was first declared. */
export const WAS_ENABLED = "__plumblineWasEnabled";

function claimOn(args: IpAccessDeclaration): Claim {
  const labels = args.lists?.map(({ label }) => label) ?? [];
  return { parent: IP_ACCESS, items: "enabled" in args ? [...labels, THE_SWITCH] : labels, at: ["lists"] };
}

/** A declared list is in force, so it is drift if someone disables it. */
function withListsEnabled(args: JsonObject): JsonObject {
  if (!Array.isArray(args.lists)) return args;
  return { ...args, lists: args.lists.map((list) => (isObject(list) ? { ...list, enabled: true } : list)) };
}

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
  expand: withListsEnabled,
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
  advice: [onLosingTheSwitch, onRoomToSwitchOn],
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
