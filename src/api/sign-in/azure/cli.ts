import { z } from "zod";
import { askCommand } from "../command";
import type { Attempt, Method } from "../method";
import { optional, type Token } from "../tokens";
import { entraPass, outsideAzure } from "./pass";
import { ambientSubscription } from "./subscription";

const Printed = z.object({
  accessToken: z.string().min(1),
  // In local time, with no zone. Newer versions add `expires_on`.
  expiresOn: z.string().transform(Date.parse).pipe(z.number()),
  expires_on: z.coerce.number().optional(),
  tenant: z.string().optional(),
});

/** Whoever has run `az login`. */
export const azureCli: Method = {
  type: "azure-cli",
  askedBy: [],
  prepare: (attempt) =>
    outsideAzure(attempt) ??
    entraPass(attempt, (resource, cloud) => {
      const grant = { key: ["az", resource, narrowing(attempt)], fetch: () => tokenFor(attempt, resource) };
      return resource === cloud.management ? optional(attempt.runtime.clock, grant) : grant;
    }),
};

/** Picks among the tenants that the person is signed in to. */
function narrowing({ runtime, target, settings }: Attempt): string[] {
  if (settings.azureTenantId) return ["--tenant", settings.azureTenantId];
  const ofTarget = /^\/subscriptions\/([\w-]+)/i.exec(target.azureResourceId ?? "")?.[1];
  const subscription = ofTarget ?? ambientSubscription(runtime);
  return subscription ? ["--subscription", subscription] : [];
}

async function tokenFor(attempt: Attempt, resource: string): Promise<Token> {
  const ask = (more: string[]): Promise<z.infer<typeof Printed>> => {
    const args = ["account", "get-access-token", "--resource", resource, "--output", "json", ...more];
    return askCommand(attempt.runtime, { file: "az", args, advice: "Run `az login`." }, Printed);
  };
  const more = narrowing(attempt);
  const tenant = attempt.settings.azureTenantId?.toLowerCase();
  const printed = await ask(more).catch(async (error: unknown) => {
    // Under a managed identity `az` refuses --tenant, and a workspace's user need not see its subscription.
    const plain = more.length > 0 ? await ask([]).catch(() => undefined) : undefined;
    if (!plain || (tenant && plain.tenant?.toLowerCase() !== tenant)) throw error;
    return plain;
  });
  return { value: printed.accessToken, expiresAt: printed.expires_on ? printed.expires_on * 1000 : printed.expiresOn };
}
