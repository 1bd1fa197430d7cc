import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { inPlace, keyedBy, member, numberOrText, type Rule, stableText } from "../../diff";
import { type Check, eachKnown, type Inputs, numericId, type Optional, type References } from "../core";

export const workspaceBinding = z.strictObject({
  /** The workspace's numeric id. */
  workspaceId: numericId,
});

export const bindingsField = {
  /**
   * The workspaces that may use it while it is isolated. Others' entries stay. The workspace that deploys is always bound
   * before it is isolated, or it could not be reached again.
   */
  workspaceBindings: z.array(workspaceBinding).optional(),
};

export const boundWorkspaces: References = {
  "workspaceBindings.*.workspaceId": {
    as: "workspace",
    to: { AwsWorkspace: "id", GcpWorkspace: "id", AzureWorkspace: "id" },
  },
};

interface BoundWorkspace {
  /** The `AwsWorkspace`, `GcpWorkspace` or `AzureWorkspace`, in place of `workspaceId`. */
  workspace?: pulumi.CustomResource;
}

type BindingOf<Declaration extends Bindable> = NonNullable<Declaration["workspaceBindings"]>[number];

interface Bindable {
  workspaceBindings?: { workspaceId: string | number }[];
}

/** The arguments of an object that can be isolated, in which a binding may be given a workspace's resource. */
export type IsolatedArgs<Declaration extends Bindable> = Inputs<{
  [Key in keyof Declaration]: Key extends "workspaceBindings"
    ? (Optional<BindingOf<Declaration>, "workspaceId"> & BoundWorkspace)[] | undefined
    : Declaration[Key];
}>;

const keyOf = (workspaceId: unknown): string => stableText(workspaceId as string).replaceAll('"', "");

/** `open` is the type's word for an object that every workspace may use. */
export function isolationRules(open: string): Record<"isolationMode" | "workspaceBindings", Rule> {
  const fields = { "workspaceBindings.workspaceId": inPlace({ as: numberOrText }) };
  return {
    isolationMode: inPlace({ clearWith: open }),
    workspaceBindings: inPlace({ as: keyedBy((entry) => keyOf(member(entry, "workspaceId"))) }),
    ...fields,
  };
}

export const bindsEachOnce: Check<Bindable> = (args, report) => {
  const seen = new Set<string>();
  eachKnown(args.workspaceBindings, ({ workspaceId }, index) => {
    if (seen.has(keyOf(workspaceId))) report(["workspaceBindings", index], "binds a workspace again. Keep one entry.");
    seen.add(keyOf(workspaceId));
  });
};
