import { z } from "zod";
import { isMissing } from "../databricks";
import { type Call, type Http, path } from "../http";
import { unlessMissing } from "../missing";
import { allPages } from "../pages";

const Policy = z.object({
  policy_id: z.string().optional(),
  /** It ends in the policy's id. */
  name: z.string().optional(),
  description: z.string().optional(),
  oidc_policy: z.looseObject({}).optional(),
});
const Page = z.object({ policies: z.array(Policy).default([]), next_page_token: z.string().nullish() });

export type Policy = z.infer<typeof Policy>;

export function policyIdOf({ policy_id, name = "" }: Policy): string {
  return policy_id ?? name.replace(/^.*?\/federationPolicies\//, "");
}

/** A service principal that was just made may be unknown for a while. */
const NEW_PRINCIPAL: Call["retry"] = { when: isMissing, forSeconds: 60 };

/** The federation policies of one service principal, or with none given, those of the account. */
export class FederationPolicies {
  private readonly path: string;

  constructor(
    private readonly http: Http,
    accountId: string,
    servicePrincipalId?: string,
  ) {
    const owner = servicePrincipalId ? path`/servicePrincipals/${servicePrincipalId}` : "";
    this.path = `${path`/api/2.0/accounts/${accountId}`}${owner}/federationPolicies`;
  }

  get(policyId: string): Promise<Policy | undefined> {
    return unlessMissing(isMissing, this.http.json(this.at("GET", policyId), Policy));
  }

  list(): Promise<Policy[]> {
    return allPages("federation policies", async (page_token) => {
      const page = await this.http.json({ method: "GET", path: this.path, query: { page_token } }, Page);
      return { items: page.policies, next: page.next_page_token ?? undefined };
    });
  }

  async create(policy_id: string, body: object): Promise<void> {
    await this.http.send({
      method: "POST",
      path: this.path,
      query: { policy_id },
      body,
      once: true,
      retry: NEW_PRINCIPAL,
    });
  }

  /** Changes the fields at these paths, and clears those of them that the body lacks. */
  async update(policyId: string, body: object, paths: readonly string[]): Promise<void> {
    await this.http.send({ ...this.at("PATCH", policyId), query: { update_mask: paths.join(",") }, body });
  }

  async remove(policyId: string): Promise<void> {
    await unlessMissing(isMissing, this.http.send(this.at("DELETE", policyId)));
  }

  /** The slashes of an id stay as they are, as the vendor's clients send them. */
  private at(method: Call["method"], policyId: string): Call {
    const segments = policyId.split("/").map((segment) => path`/${segment}`);
    return { method, path: this.path + segments.join("") };
  }
}
