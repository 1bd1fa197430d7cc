import { randomBytes } from "node:crypto";
import { callerOf } from "../../src/api/access/caller.js";
import { ScimEndpoint } from "../../src/api/access/scim-endpoint.js";
import { workspaceClient } from "../../src/api/databricks.js";
import type { Call, Http, Query } from "../../src/api/http.js";
import type { Runtime } from "../../src/api/runtime.js";
import { waitFor } from "../../src/api/wait.js";

export type Wire = Record<string, unknown>;

const PREFIX = /^plumbline-live-[0-9a-f]{8}-$/;

export const newPrefix = () => `plumbline-live-${randomBytes(4).toString("hex")}-`;

/** What the command line says about a workspace. */
export interface Settings {
  /** For how many seconds a write is given to spread. Default: {@link SETTLE_SECONDS}. */
  readonly settle?: number;
  /** How many reads of identities the workspace allows in a minute. Default: the client's. */
  readonly scimReads?: number;
  /** A URL in an external location, below which the run's catalogs are stored. */
  readonly storageRoot?: string;
  /** The id of a SQL warehouse, which queries name and never run on. */
  readonly warehouse?: string;
}

export const SETTLE_SECONDS = 1;

/** A workspace seen through its public API, and the prefix of all that one run makes in it. */
export class Workspace {
  readonly http: Http;
  readonly scim: ScimEndpoint;

  constructor(
    readonly runtime: Runtime,
    readonly prefix: string,
    readonly settings: Settings = {},
  ) {
    if (!PREFIX.test(prefix)) {
      throw new Error(`"${prefix}" is not the prefix of a run. Give the whole of it, as in plumbline-live-0a1b2c3d-`);
    }
    this.http = workspaceClient(runtime, undefined);
    this.scim = new ScimEndpoint(this.http);
  }

  name(rest: string): string {
    return this.prefix + rest;
  }

  owns(name: unknown): boolean {
    return typeof name === "string" && name.toLowerCase().startsWith(this.prefix);
  }

  async me(): Promise<string> {
    return (await callerOf(this.http)).userName;
  }

  async home(): Promise<string> {
    return `/Users/${await this.me()}`;
  }

  /** The path follows `/api/`. */
  async get<T = Wire>(path: string, query?: Query): Promise<T> {
    return (await this.http.send({ method: "GET", path: `/api/${path}`, query })).body as T;
  }

  async send<T = Wire>(method: Call["method"], path: string, body: object): Promise<T> {
    return (await this.http.send({ method, path: `/api/${path}`, body, once: true })).body as T;
  }

  post<T = Wire>(path: string, body: object): Promise<T> {
    return this.send("POST", path, body);
  }

  sleep(seconds: number): Promise<void> {
    return this.runtime.clock.sleep(seconds * 1000);
  }

  /** Gives a write time to spread, where no read can show that it has. */
  settle(): Promise<void> {
    return this.sleep(this.settings.settle ?? SETTLE_SECONDS);
  }

  /** Polls until `poll` gives something other than `undefined` or `false`. */
  until<T>(awaited: string, poll: () => Promise<T | undefined | false>, minutes = 1): Promise<T> {
    return waitFor<T>(
      this.runtime,
      async () => {
        const done = await poll();
        return done === undefined || done === false ? { status: awaited } : { done };
      },
      { deadline: this.runtime.clock.now() + minutes * 60_000 },
    );
  }
}
