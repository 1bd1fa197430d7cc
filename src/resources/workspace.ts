import * as pulumi from "@pulumi/pulumi";
import type { Auth, WorkspaceConnection } from "./connections";
import { Resource, type Shape } from "./core";
import { parseWorkspaceId, type WorkspaceLocation } from "./workspace-id";

/** What a workspace is on any cloud. Its outputs come from its id, so they are known in the preview of an update. */
export abstract class Workspace extends Resource {
  /** What the resources inside take as `workspace`. It has the `auth` that made the workspace, less any token. */
  readonly connection: pulumi.Output<WorkspaceConnection>;
  /** The workspace's address, with `https://`. */
  readonly url: pulumi.Output<string>;
  /** The workspace's numeric id, as text. */
  readonly workspaceId: pulumi.Output<string>;

  /** `signer` is the input whose `auth` the connection inherits. As an output, one that is left out would be unknown. */
  protected constructor(
    definition: Shape,
    name: string,
    args: object,
    opts: pulumi.CustomResourceOptions | undefined,
    signer: unknown,
  ) {
    super(definition, name, args, opts);
    // Under `setMocks` the id is any text.
    const location = this.id.apply((id): WorkspaceLocation => parseWorkspaceId(id) ?? { host: id, workspaceId: id });
    const auth = pulumi.output(within(signer, ({ auth: given }) => within(given, withoutToken)) as Auth | undefined);
    this.url = location.host;
    this.workspaceId = location.workspaceId;
    this.connection = pulumi
      .all([location, auth])
      .apply(([place, identity]) => ({ ...place, ...(identity && { auth: identity }) }));
  }
}

/** A token is good for the one host that it was given for. */
export function withoutToken({ token: _token, ...auth }: Record<string, unknown>): object | undefined {
  if (auth.type === "pat") delete auth.type;
  return Object.keys(auth).length > 0 ? auth : undefined;
}

/** Takes part of an input without waiting for the rest, which would pass on its secrecy and its being unknown. */
function within(input: unknown, take: (fields: Record<string, unknown>) => unknown): unknown {
  if (pulumi.Output.isInstance(input)) return input.apply((value) => within(value, take));
  if (input instanceof Promise) return input.then((value) => within(value, take));
  return input == null ? undefined : take(input as Record<string, unknown>);
}
