import { type ServiceError, SignInError } from "../errors";
import type { Credential } from "../http";
import type { Runtime } from "../runtime";
import type { Target } from "./address";
import { type Candidate, choose, describe } from "./choice";
import { workspaceHeader } from "./discovery";
import { type Grant, supplyOf } from "./tokens";

/** Signs the calls of one client. It looks for credentials at the first call. */
export class TargetCredential implements Credential {
  private chosen: Candidate | undefined;

  constructor(
    private readonly runtime: Runtime,
    private readonly target: Target,
  ) {}

  async headers(): Promise<Record<string, string>> {
    const candidate = (this.chosen ??= await this.find());
    try {
      return await this.sign(candidate);
    } catch (error) {
      if (!(error instanceof SignInError)) throw error;
      throw new SignInError(`Cannot sign in to ${this.target.host} with ${describe(candidate)}: ${error.message}`);
    }
  }

  renew(refused: Record<string, string>): boolean {
    const { bearer = "", headers = {} } = this.chosen?.pass ?? {};
    for (const [name, grant] of Object.entries({ ...headers, authorization: bearer })) {
      if (typeof grant !== "string") supplyOf(this.runtime, grant).drop(refused[name]?.replace(/^Bearer /, ""));
    }
    return typeof bearer !== "string";
  }

  explain(refusal: ServiceError): Error {
    const origin = this.chosen ? describe(this.chosen) : "the connection";
    return new SignInError(
      `${refusal.message}\nSigned in with ${origin}. Check that it is still valid, and is for this host.`,
    );
  }

  private async find(): Promise<Candidate> {
    const { candidates, passedOver, warnings = [], fallback } = choose(this.runtime, this.target);
    for (const warning of warnings) this.runtime.warn(warning);

    const failures: string[] = [];
    for (const candidate of candidates) {
      if (candidate.from !== undefined) {
        if (fallback && failures.length > 0) this.runtime.warn(fellBack(this.target, fallback, failures));
        return candidate;
      }
      try {
        await this.sign(candidate);
        return candidate;
      } catch (error) {
        if (!(error instanceof SignInError)) throw error;
        failures.push(`${candidate.type}: ${error.message}`);
      }
    }
    const list = bulleted([...passedOver, ...failures]);
    throw new SignInError(`Found no credentials for ${this.target.host}:\n${list}${ADVICE[this.target.kind]}`);
  }

  private async sign({ pass }: Candidate): Promise<Record<string, string>> {
    const valueOf = async (grant: string | Grant): Promise<string> =>
      typeof grant === "string" ? grant : supplyOf(this.runtime, grant).get();
    const headers: Record<string, string> = {
      ...workspaceHeader(this.target),
      authorization: `Bearer ${await valueOf(pass.bearer)}`,
    };
    for (const [name, grant] of Object.entries(pass.headers ?? {})) {
      const value = await valueOf(grant);
      if (value) headers[name] = value;
    }
    return headers;
  }
}

function fellBack({ host }: Target, identity: string, failures: readonly string[]): string {
  return (
    `pulumi-plumbline signs in to ${host} as ${identity}, because no tool gave a token:\n${bulleted(failures)}` +
    "To be someone else, sign in with one of them. To keep this identity, name its client in auth.clientId."
  );
}

function bulleted(reasons: readonly string[]): string {
  return reasons.map((reason) => `  - ${reason}\n`).join("");
}

const ADVICE = {
  workspace:
    "Set DATABRICKS_TOKEN, or DATABRICKS_CLIENT_ID and DATABRICKS_CLIENT_SECRET, or run `databricks auth login`.",
  account: "Set DATABRICKS_CLIENT_ID and DATABRICKS_CLIENT_SECRET, or run `databricks auth login`.",
  arm: "Set ARM_CLIENT_ID, ARM_CLIENT_SECRET and ARM_TENANT_ID, or run `az login`.",
};
