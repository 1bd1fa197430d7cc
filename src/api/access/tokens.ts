import { unionBy } from "lodash";
import { z } from "zod";
import { ReadCache } from "../read-cache";
import { isMissing, isShutOut } from "../databricks";
import { LostAnswer, ServiceError } from "../errors";
import { type Call, type Http, path } from "../http";
import { confirmOutcome } from "../retry";
import { unlessMissing } from "../missing";
import { perClient } from "../per-client";
import { confirmRemoval } from "./confirm";

const OWN = "/api/2.0/token";
const MANAGED = "/api/2.0/token-management";
const quota = { name: "token management", calls: 40, perSeconds: 1 } as const;
const CREATE_ATTEMPTS = 3;

const Info = z.object({
  token_id: z.string(),
  creation_time: z.coerce.number(),
  /** -1 for a token that never expires. */
  expiry_time: z.coerce.number().default(-1),
  comment: z.string().default(""),
  scopes: z.array(z.string()).optional(),
});
const List = z.object({ token_infos: z.array(Info).default([]) });
const Issued = z.object({ token_value: z.string(), token_info: Info });

export type TokenInfo = z.infer<typeof Info>;
export type IssuedToken = z.infer<typeof Issued>;

export interface TokenRequest {
  /** Makes the token on behalf of this service principal, and not for the caller. */
  readonly application_id?: string;
  readonly comment: string;
  readonly lifetime_seconds?: number;
  readonly scopes?: readonly string[];
  readonly disable_autoscoping?: boolean;
}

export function lacksTokenUse(error: unknown): error is ServiceError {
  return error instanceof ServiceError && /permission to use tokens/i.test(error.detail);
}

/** A service principal that was just made, or just granted token use, may be refused for a while. */
const NEW_OWNER = {
  when: (error: ServiceError): boolean => isMissing(error) || lacksTokenUse(error),
  forSeconds: 60,
};

/** The personal access tokens of one workspace. */
export class Tokens {
  /** The list is the caller's own. A token that it lacks may be another's, as after a change of who deploys. */
  readonly cache: ReadCache<TokenInfo>;

  constructor(private readonly http: Http) {
    this.cache = new ReadCache(http.runtime, {
      all: () => this.own(),
      one: async (id) => (await this.own()).find(({ token_id }) => token_id === id) ?? this.anyones(id),
      idOf: ({ token_id }) => token_id,
    });
  }

  /**
   * A value is shown once, so a token whose answer was lost is of no use: it is revoked, and another is made. Only its
   * comment tells it from others, so those of one comment are made one at a time.
   */
  create(request: TokenRequest): Promise<IssuedToken> {
    const isOnBehalf = request.application_id !== undefined;
    const call: Call = isOnBehalf
      ? { method: "POST", path: `${MANAGED}/on-behalf-of/tokens`, quota, retry: NEW_OWNER }
      : { method: "POST", path: `${OWN}/create` };
    const namesakes = async (): Promise<string[]> =>
      (await (isOnBehalf ? this.everyones() : this.own())).flatMap(({ comment, token_id }) =>
        comment === request.comment ? token_id : [],
      );

    const { runtime } = this.http;
    return runtime.inTurn(["token", request.comment], async () => {
      const before = await namesakes();
      for (let attempt = 1; ; attempt++) {
        try {
          return await this.http.json({ ...call, body: request, once: true }, Issued);
        } catch (error) {
          if (!(error instanceof LostAnswer)) throw error;
          const [lost, ...more] = (await confirmOutcome(runtime, error, namesakes)).filter(
            (id) => !before.includes(id),
          );
          if (more.length > 0) {
            const ids = [lost, ...more].join(", ");
            throw new Error(
              `${error.message} Several such tokens have appeared (${ids}). Revoke the one that nobody uses.`,
              { cause: error },
            );
          }
          if (lost !== undefined) await confirmOutcome(runtime, error, () => this.revoke(lost));
          if (attempt === CREATE_ATTEMPTS) throw error.cause;
        }
      }
    });
  }

  /** The caller's own tokens and, for an admin, those of everyone else. Some may have expired. */
  async list(): Promise<TokenInfo[]> {
    const [own, all] = await Promise.all([this.own(), unlessMissing(isOutOfSight, this.everyones())]);
    return unionBy(own, all, "token_id");
  }

  /** Sets the fields that are given. For the caller's own tokens only. */
  async edit(id: string, token: Partial<Pick<TokenRequest, "comment" | "scopes">>): Promise<void> {
    await this.http.send({
      method: "PATCH",
      path: OWN + path`/${id}`,
      body: { token, update_mask: Object.keys(token).join() },
    });
  }

  /** Revokes the token, and reads that back. */
  async revoke(id: string): Promise<void> {
    const isOwn = async (): Promise<boolean> => (await this.own()).some(({ token_id }) => token_id === id);
    const isOthers = async (): Promise<boolean> => (await this.anyones(id)) !== undefined;
    const revokeBy = async (call: Call, isThere: () => Promise<boolean>): Promise<void> => {
      await unlessMissing(isMissing, this.http.send(call));
      await confirmRemoval(this.http.runtime, "the revocation", async () => !(await isThere()));
    };
    if (await isOwn()) await revokeBy({ method: "POST", path: `${OWN}/delete`, body: { token_id: id } }, isOwn);
    else if (await isOthers()) await revokeBy({ method: "DELETE", path: managed(id), quota }, isOthers);
  }

  private async own(): Promise<TokenInfo[]> {
    return (await this.http.json({ method: "GET", path: `${OWN}/list` }, List)).token_infos;
  }

  private async everyones(): Promise<TokenInfo[]> {
    return (await this.http.json({ method: "GET", path: `${MANAGED}/tokens`, quota }, List)).token_infos;
  }

  /** One who is not an admin can have made only tokens of their own, and may not ask after any other. */
  private async anyones(id: string): Promise<TokenInfo | undefined> {
    const read = this.http.json({ method: "GET", path: managed(id), quota }, z.object({ token_info: Info }));
    return (await unlessMissing(isOutOfSight, read))?.token_info;
  }
}

function isOutOfSight(error: unknown): boolean {
  return isMissing(error) || (error instanceof ServiceError && error.status === 403 && !isShutOut(error));
}

function managed(id: string): string {
  return MANAGED + path`/tokens/${id}`;
}

export const tokensOf = perClient((http) => new Tokens(http));
