import { z } from "zod";
import { type ServiceError, SignInError, without } from "../errors";
import { type Call, Http } from "../http";
import type { Runtime } from "../runtime";
import { parseUrl } from "../sign-in/address";
import { reading } from "../sign-in/settings";
import { spotToken } from "./credentials";

const SPOT = "https://api.spotinst.io";

/** AWS's throttling, which Spot passes on with status 400. */
const THROTTLED = ["RequestLimitExceeded", "Throttling"];

/** Calls to one Spot account, with the envelopes taken off. */
export class SpotClient {
  readonly origin: string;
  private readonly http: Http;
  private clockLead = 0;

  constructor(
    readonly runtime: Runtime,
    private readonly accountId: string | undefined,
  ) {
    const moved = runtime.env.PLUMBLINE_SPOT_URL;
    this.origin = moved ? reading("PLUMBLINE_SPOT_URL", () => parseUrl(moved)).origin : SPOT;
    this.http = new Http(runtime, {
      origin: this.origin,
      credential: {
        headers: () => Promise.resolve({ authorization: `Bearer ${spotToken(runtime).token}` }),
        renew: () => false,
        explain: (refusal) => this.explain(refusal),
      },
      isRetryLater: ({ codes }) => codes.some((code) => THROTTLED.includes(code)),
    });
  }

  /** The time by Spot's clock, as of its last answer. That clock fires the tasks, whatever this machine's says. */
  now(): number {
    return this.runtime.clock.now() + this.clockLead;
  }

  async items<T>(call: Call, item: z.ZodType<T>): Promise<T[]> {
    const { request, response } = await this.http.json(
      { ...call, query: { ...call.query, accountId: this.accountId } },
      z.object({
        request: z.object({ timestamp: z.string().nullish() }).nullish(),
        response: z.object({ items: z.array(item).nullish() }),
      }),
    );
    const time = Date.parse(request?.timestamp ?? "");
    if (!Number.isNaN(time)) this.clockLead = time - this.runtime.clock.now();
    return response.items ?? [];
  }

  private explain({ message }: ServiceError): Error {
    const { token, name } = spotToken(this.runtime);
    const account = this.accountId ?? "the default account";
    return new SignInError(
      `Spot refused the token of ${name} (${without([token], message)}). Check that it is current, and has access to ${account}.`,
    );
  }
}
