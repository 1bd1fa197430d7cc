// A rule set is never made or deleted, and its one write replaces every rule. So each change is merged into what was just
// read, and sent with that version's etag. If someone else wrote in between, it is read and merged again.
import { z } from "zod";
import { showsInTime } from "../access/confirm";
import { isMissing } from "../databricks";
import { ServiceError } from "../errors";
import { backOff, type Call, type Http, path } from "../http";
import { unlessMissing } from "../missing";

const MERGE_ATTEMPTS = 10;

const Rule = z.looseObject({ role: z.string(), principals: z.array(z.string()).default([]) });
const Version = z.object({ etag: z.string(), grant_rules: z.array(Rule).default([]) });

export type Rule = z.infer<typeof Rule>;
export type Version = z.infer<typeof Version>;

/** A principal that was made a moment ago may not be known yet. */
const NEW_PRINCIPAL: Call["retry"] = {
  when: ({ status, detail }) => status === 400 && /not found|not exist/i.test(detail),
  forSeconds: 60,
};

/** The rule sets of an account, reached through it or through one of its workspaces. */
export class RuleSets {
  private readonly path: string;

  /** Give `accountId` with an account's client. */
  constructor(
    readonly http: Http,
    accountId?: string,
  ) {
    this.path = `/api/2.0/preview/accounts${accountId === undefined ? "" : path`/${accountId}`}/access-control/rule-sets`;
  }

  /**
   * A read may be out of date, but is at least as new as the etag that it gives. That is the one of this run's last write,
   * or else `knownEtag`. It gives `undefined` if the object that the rules are about is gone.
   */
  async read(name: string, knownEtag = ""): Promise<Version | undefined> {
    const etag = this.lastWrite(name).etag ?? knownEtag;
    try {
      return await this.since(name, etag);
    } catch (error) {
      // The etag may be that of an earlier object of this name.
      if (etag !== "" && error instanceof ServiceError && [400, 409].includes(error.status))
        return this.since(name, "");
      throw error;
    }
  }

  /** `merge` gives the rules to write, or `undefined` if those that it is given will do. This gives what then holds. */
  async change(
    name: string,
    knownEtag: string | undefined,
    merge: (rules: readonly Rule[]) => Promise<Rule[] | undefined>,
  ): Promise<Version | undefined> {
    const { runtime } = this.http;
    for (let attempt = 1; ; attempt++) {
      const current = await this.read(name, knownEtag);
      const grant_rules = current && (await merge(current.grant_rules));
      if (!current || !grant_rules) return current;
      const body = { name, rule_set: { name, etag: current.etag, grant_rules } };
      try {
        const written = await this.http.json({ method: "PUT", path: this.path, body, retry: NEW_PRINCIPAL }, Version);
        this.lastWrite(name).etag = written.etag;
        // Another stack has no etag of this write, so the deploy gives it time to reach a read that has none.
        const hasSpread = async (): Promise<boolean> => (await this.since(name, ""))?.etag !== current.etag;
        if (written.etag !== current.etag) await showsInTime(runtime, hasSpread);
        return written;
      } catch (error) {
        if (!(error instanceof ServiceError) || error.status !== 409) throw error;
        if (attempt === MERGE_ATTEMPTS) {
          const advice = `Someone else changed the rule set before each of ${attempt} writes. Deploy again.`;
          throw new Error(`${error.message} ${advice}`, { cause: error });
        }
        await runtime.clock.sleep(backOff(runtime, attempt));
      }
    }
  }

  private since(name: string, etag: string): Promise<Version | undefined> {
    return unlessMissing(isMissing, this.http.json({ method: "GET", path: this.path, query: { name, etag } }, Version));
  }

  private lastWrite(name: string): { etag?: string } {
    return this.http.runtime.shared(["rule set", name], () => ({}));
  }
}

const HostConfig = z.object({ account_id: z.string().nullish() });

/** The id of the account that holds a workspace, if its host tells that. It is asked once. */
export async function accountIdOfHost(http: Http): Promise<string | undefined> {
  const kept = http.runtime.shared<{ id?: string }>(["account of host", http.origin], () => ({}));
  const isUntold = (error: unknown): boolean =>
    error instanceof ServiceError && (error.status === 404 || error.code === "NOT_JSON");
  const ask = (): Promise<z.infer<typeof HostConfig>> =>
    http.json({ method: "GET", path: "/.well-known/databricks-config" }, HostConfig);
  return (kept.id ??= (await unlessMissing(isUntold, ask()))?.account_id ?? undefined);
}
