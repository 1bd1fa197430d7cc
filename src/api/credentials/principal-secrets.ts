import { without, xor } from "lodash";
import { z } from "zod";
import { confirmRemoval } from "../access/confirm";
import { isMissing } from "../databricks";
import { LostAnswer } from "../errors";
import { backOff, type Call, type Http, path } from "../http";
import { unlessMissing } from "../missing";
import { allPages } from "../pages";
import { confirmOutcome } from "../retry";

const CREATE_ATTEMPTS = 3;
const DEFAULT_LIFETIME = "63072000s";
/** The service may take a secret's two times apart from each other, and round them. */
const LIFETIME_TOLERANCE_MS = 60_000;

const Info = z.object({
  id: z.string(),
  create_time: z.string().optional(),
  /** Absent for a secret that never expires. */
  expire_time: z.string().optional(),
  scopes: z.array(z.string()).default([]),
});
const Issued = Info.extend({ secret: z.string() });
const Page = z.object({ secrets: z.array(Info).default([]), next_page_token: z.string().nullish() });

export type SecretInfo = z.infer<typeof Info>;
export type IssuedSecret = z.infer<typeof Issued>;

export interface SecretRequest {
  readonly lifetime?: string;
  readonly scopes?: readonly string[];
}

/** A service principal that was just made may be unknown for a while. */
const NEW_PRINCIPAL: Call["retry"] = { when: isMissing, forSeconds: 60 };

/** The OAuth secrets of service principals, reached through the account or through a workspace that they are in. */
export class PrincipalSecrets {
  private readonly base: string;

  /** Give `accountId` with an account's client. */
  constructor(
    private readonly http: Http,
    accountId?: string,
  ) {
    this.base = `/api/2.0/accounts${accountId === undefined ? "" : path`/${accountId}`}/servicePrincipals`;
  }

  /** There is no single read. It gives `undefined` if the principal is not there. */
  list(principalId: string): Promise<SecretInfo[] | undefined> {
    return unlessMissing(isMissing, this.pages(principalId));
  }

  /**
   * A value is shown once, so a secret whose answer was lost is of no use: it is deleted, and another is made. A secret has
   * no label. So those of one principal are made one at a time, and the lost one is the new one that fits the request.
   *
   * A lost one may also show only after the next has been made. By then it could as well be someone else's, so it stays, and
   * its id is among the `strays`.
   */
  create(principalId: string, request: SecretRequest): Promise<IssuedSecret & { readonly strays: readonly string[] }> {
    const { runtime } = this.http;
    const call: Call = { method: "POST", path: this.pathOf(principalId), body: request, once: true };
    return runtime.inTurn(["secrets of service principal", principalId], async () => {
      const before = new Set((await this.pages(principalId, NEW_PRINCIPAL)).map(({ id }) => id));
      const newOnes = async (): Promise<string[]> =>
        (await this.pages(principalId)).flatMap((each) => (!before.has(each.id) && fits(each, request) ? each.id : []));
      let isUnaccounted = false;
      for (let attempt = 1; ; attempt++) {
        try {
          const issued = await this.http.json({ ...call, retry: NEW_PRINCIPAL }, Issued);
          // The new secret must reach state, whatever becomes of this read.
          const seen = isUnaccounted ? await newOnes().catch(() => []) : [];
          return { ...issued, strays: without(seen, issued.id) };
        } catch (error) {
          if (!(error instanceof LostAnswer)) throw error;
          await runtime.clock.sleep(backOff(runtime, attempt));
          const ids = await confirmOutcome(runtime, error, newOnes);
          isUnaccounted ||= ids.length === 0;
          if (ids.length > 1) {
            const advice = `Several such secrets have appeared (${ids.join(", ")}). Delete the one that nobody uses.`;
            throw new Error(`${error.message} ${advice}`, { cause: error });
          }
          for (const id of ids) await confirmOutcome(runtime, error, () => this.remove(principalId, id));
          if (attempt === CREATE_ATTEMPTS) throw error.cause;
        }
      }
    });
  }

  /** Deletes the secret, and reads that back. Says whether its principal is there. */
  async remove(principalId: string, id: string): Promise<boolean> {
    const call: Call = { method: "DELETE", path: this.pathOf(principalId) + path`/${id}` };
    await unlessMissing(isMissing, this.http.send(call));
    let left: SecretInfo[] | undefined;
    await confirmRemoval(this.http.runtime, "the delete", async () => {
      left = await this.list(principalId);
      return !left?.some((secret) => secret.id === id);
    });
    return left !== undefined;
  }

  private pages(principalId: string, retry?: Call["retry"]): Promise<SecretInfo[]> {
    return allPages("secrets", async (page_token) => {
      const call: Call = { method: "GET", path: this.pathOf(principalId), query: { page_token }, retry };
      const { secrets, next_page_token } = await this.http.json(call, Page);
      return { items: secrets, next: next_page_token ?? undefined };
    });
  }

  private pathOf(principalId: string): string {
    return this.base + path`/${principalId}/credentials/secrets`;
  }
}

function fits(secret: SecretInfo, { lifetime = DEFAULT_LIFETIME, scopes = [] }: SecretRequest): boolean {
  const lasts = Date.parse(secret.expire_time ?? "") - Date.parse(secret.create_time ?? "");
  // What a list does not show tells nothing either way.
  const lastsOtherwise = Math.abs(lasts - parseInt(lifetime) * 1000) > LIFETIME_TOLERANCE_MS;
  const shown = secret.scopes.filter((scope) => scope !== "all-apis");
  return !lastsOtherwise && (shown.length === 0 || xor(shown, scopes).length === 0);
}
