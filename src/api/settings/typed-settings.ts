import { z } from "zod";
import { ServiceError } from "../errors";
import { backOff, type Call, type Http, path } from "../http";
import { perClient } from "../per-client";
import type { AccountAddress } from "../sign-in/address";

const NAME = "default";
const WRITE_ATTEMPTS = 5;

const Setting = z.looseObject({ etag: z.string().optional(), setting_name: z.string().optional() });

/** A setting less its etag and its name, in the API's spelling, such as `{ namespace: { value: "main" } }`. */
export type SettingValue = Readonly<Record<string, unknown>>;

/** The etag in the answer for a setting that was never set (404), or to a write with a stale etag (409). */
function freshEtagIn(error: unknown): string | undefined {
  return error instanceof ServiceError && [404, 409].includes(error.status) ? error.etag : undefined;
}

/**
 * The typed settings of a workspace or an account, each known by its type, such as `default_namespace_ws`. Callers never
 * see an etag: the latest one goes with each write, and with each read, which is then at least that fresh.
 */
export class TypedSettings {
  private readonly etags = new Map<string, string>();

  constructor(
    private readonly http: Http,
    private readonly base: string,
  ) {}

  /** `undefined` for a setting that is not set. Such a setting may as well show its default. */
  read(type: string): Promise<SettingValue | undefined> {
    return this.inTurn(type, async () => {
      try {
        return await this.send(type, { method: "GET", query: { etag: this.etags.get(type) } });
      } catch (error) {
        // A 404 with no etag means that there is no such API, not that the setting is unset.
        const etag = freshEtagIn(error);
        if (etag === undefined || (error as ServiceError).status !== 404) throw error;
        this.etags.set(type, etag);
        return undefined;
      }
    });
  }

  /** Changes only the fields that the mask names, such as `namespace.value`, and gives the setting as it then is. */
  write(type: string, value: SettingValue, mask: readonly string[]): Promise<SettingValue> {
    return this.change(type, (etag) => ({
      method: "PATCH",
      body: { allow_missing: true, field_mask: mask.join(","), setting: { etag, setting_name: NAME, ...value } },
    }));
  }

  /** Restores the default. Some types cannot be reset. */
  async reset(type: string): Promise<void> {
    await this.change(type, (etag) => ({ method: "DELETE", query: { etag } }));
  }

  /** A write names its fields and does not build on what was read, so it is safe to repeat with a fresh etag. */
  private change(type: string, callWith: (etag: string) => Omit<Call, "path">): Promise<SettingValue> {
    const { runtime } = this.http;
    return this.inTurn(type, async () => {
      for (let attempt = 1; ; attempt++) {
        const call = callWith(this.etags.get(type) ?? "");
        try {
          return await this.send(type, call);
        } catch (error) {
          const etag = freshEtagIn(error);
          if (etag === undefined || attempt === WRITE_ATTEMPTS) throw error;
          this.etags.set(type, etag);
          // There is nothing left to reset, as when the answer to an earlier attempt was lost.
          if (call.method === "DELETE" && (error as ServiceError).status === 404) return {};
          if (attempt > 1) await runtime.clock.sleep(backOff(runtime, attempt));
        }
      }
    });
  }

  private async send(type: string, call: Omit<Call, "path">): Promise<SettingValue> {
    const address = this.base + path`/settings/types/${type}/names/${NAME}`;
    const { etag, setting_name: _name, ...value } = await this.http.json({ ...call, path: address }, Setting);
    if (etag !== undefined) this.etags.set(type, etag);
    return value;
  }

  /** Etags cannot be compared, so only the order of the calls tells which one is the latest. */
  private inTurn<T>(type: string, work: () => Promise<T>): Promise<T> {
    return this.http.runtime.inTurn(["typed setting", this.http.origin, this.base, type], work);
  }
}

const clientsOf = perClient(() => new Map<string, TypedSettings>());

/** The settings of the account if one is given, and else those of the client's workspace. */
export function typedSettingsOf(http: Http, account?: AccountAddress): TypedSettings {
  const base = account ? path`/api/2.0/accounts/${account.accountId}` : "/api/2.0";
  const client = clientsOf(http).get(base) ?? new TypedSettings(http, base);
  clientsOf(http).set(base, client);
  return client;
}
