import { type EnvironmentSettings, KernelEnvironment } from "./environment";
import { type Refusal, refusal } from "./reply";
import { bearerToken, namedWorkspaceId, type Request } from "./request";
import { type Handler, type RoutedRequest, type RouteOptions, Router } from "./router";
import type { Grant, Principal } from "./tokens";
import type { Cloud, Workspace } from "./workspace";

export interface AccountCall extends RoutedRequest {
  principal: Principal;
}

export interface WorkspaceCall extends AccountCall {
  workspace: Workspace;
}

export interface KernelSettings extends EnvironmentSettings {
  /** The cloud of the default workspace. */
  cloud: Cloud;
}

export const expiredToken = (): Refusal => refusal(401, "UNAUTHENTICATED", "Token is expired");

/** What the services share: the environment, the workspaces and the routes. */
export class Kernel extends KernelEnvironment {
  readonly router = new Router();
  /** By id. A service removes a workspace by deleting it here. */
  readonly workspaces = new Map<string, Workspace>();
  readonly defaultWorkspace: Workspace;
  /** Run before every signed-in workspace call, and may refuse it: rate limits, a workspace that is not ready. */
  readonly guards: ((call: WorkspaceCall) => void)[] = [];
  /** The same for calls to the account. */
  readonly accountGuards: ((call: AccountCall) => void)[] = [];
  /** Run on a signed-in call to a workspace that is gone, and may refuse it with an unusual message. */
  readonly deletedWorkspaceGuards: (() => void)[] = [];

  constructor(settings: KernelSettings) {
    super(settings);
    this.defaultWorkspace = this.addWorkspace(settings.cloud);
  }

  addWorkspace(cloud: Cloud, id = this.ids.digits(16)): Workspace {
    const workspace = { kernel: this, id, cloud, defaultTags: {}, admits: () => true };
    this.workspaces.set(id, workspace);
    return workspace;
  }

  workspaceIdOf(request: Request): string {
    return namedWorkspaceId(request) ?? this.defaultWorkspace.id;
  }

  /** A route that does its own sign-in, or needs none. */
  openRoute(pattern: string, handle: Handler<RoutedRequest>, options?: RouteOptions): void {
    this.router.add({ ...options, pattern, inWorkspace: false, handle });
  }

  accountRoute(pattern: string, handle: Handler<AccountCall>, options?: RouteOptions): void {
    const signedIn: Handler<RoutedRequest> = (request) => {
      const call = { ...request, principal: this.#grantOf(request, "account").principal };
      for (const guard of this.accountGuards) guard(call);
      return handle(call);
    };
    this.openRoute(pattern, signedIn, options);
  }

  workspaceRoute(pattern: string, handle: Handler<WorkspaceCall>, options?: RouteOptions): void {
    this.router.add({ ...options, pattern, inWorkspace: true, handle: (request) => handle(this.#enter(request)) });
  }

  #grantOf(request: Request, audience: string): Grant {
    const grant = this.tokens.verify(bearerToken(request), audience);
    if (grant === "expired") throw expiredToken();
    if (grant !== "unknown") return grant;
    if (bearerToken(request)) throw refusal(403, "PERMISSION_DENIED", "Invalid access token.", "numericCode");
    const message = "Credential was not sent or was of an unsupported type for this API.";
    throw refusal(401, "UNAUTHENTICATED", message, "numericCode");
  }

  #enter(request: RoutedRequest): WorkspaceCall {
    const id = this.workspaceIdOf(request);
    const { principal, workspaceId = id } = this.#grantOf(request, "workspace");
    const workspace = this.workspaces.get(id);
    if (!workspace) for (const guard of this.deletedWorkspaceGuards) guard();
    // A workspace that is gone looks just like one that the caller may not enter.
    if (!workspace?.admits(principal)) {
      throw refusal(403, "PERMISSION_DENIED", `Unauthorized access to Org: ${id}`, "numericCode");
    }
    if (workspaceId !== id) throw refusal(403, "PERMISSION_DENIED", "Invalid access token.", "numericCode");
    const call = { ...request, principal, workspace };
    for (const guard of this.guards) guard(call);
    return call;
  }
}
