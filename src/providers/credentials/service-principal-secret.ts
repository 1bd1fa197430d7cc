import { signsInWithSecret } from "../../api/credentials/in-use";
import { PrincipalSecrets, type SecretInfo } from "../../api/credentials/principal-secrets";
import { isMissing } from "../../api/databricks";
import { accountTarget, workspaceTarget } from "../../api/sign-in/targets";
import { compact } from "../../diff";
import {
  type ServicePrincipalSecretDeclaration,
  servicePrincipalSecretDefinition,
} from "../../resources/credentials/service-principal-secret";
import type { Handler, Step } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { inWorkspaceOrAccount } from "../scopes";

export const servicePrincipalSecret: Handler<ServicePrincipalSecretDeclaration, PrincipalSecrets, SecretInfo> = {
  definition: servicePrincipalSecretDefinition,
  scope: inWorkspaceOrAccount((http, account) => new PrincipalSecrets(http, account?.accountId)),

  async read(step, id) {
    const {
      api,
      args: { servicePrincipalId },
      phase,
      runtime,
    } = step;
    if (phase === "adopt") {
      throw new Refusal(
        "cannot be imported, as a secret's value is shown only once. Remove the import option to make a new one.",
      );
    }
    const secrets = await api.list(servicePrincipalId);
    if (!secrets) warnIfLeftBehind(step, id);
    const raw = secrets?.find((secret) => secret.id === id);
    if (!raw || Date.parse(raw.expire_time ?? "") <= runtime.clock.now()) return undefined;
    return { value: { servicePrincipalId, scopes: raw.scopes }, raw };
  },

  listing: {
    parents: ["servicePrincipalId"],
    isFull: true,
    list: async (api, { servicePrincipalId }) =>
      ((await api.list(servicePrincipalId as string)) ?? []).map((raw) => ({ id: raw.id, name: raw.id, raw })),
  },

  async create(step) {
    const { account, servicePrincipalId, lifetime, scopes } = step.args;
    const { id, secret, create_time, expire_time, strays } = await step.api
      .create(servicePrincipalId, { lifetime, scopes })
      .catch((error: unknown) => {
        if (!isMissing(error)) throw error;
        throw new Refusal(
          `has a service principal that is not in the ${account ? "account" : "workspace"} (${servicePrincipalId}). ` +
            `Check servicePrincipalId.${account ? "" : " For one that only the account has, give account."}`,
        );
      });
    if (strays.length > 0) {
      step.warn(
        `was asked for again, as an answer was lost, and another new secret has appeared since (${strays.join(", ")}). ` +
          `Delete that one, unless someone uses it.`,
      );
    }
    return { id, outputs: compact({ secret, createTime: create_time, expireTime: expire_time }) };
  },

  async delete(step, id) {
    const { api, args, outputs, runtime } = step;
    const target = args.account ? accountTarget(runtime, args.account) : workspaceTarget(runtime, args.workspace);
    // A refusal keeps it in state, so the first deploy that signs in otherwise deletes it.
    if (signsInWithSecret(runtime, target, outputs.secret)) {
      throw new Refusal(
        `was not deleted (${id}), as this deploy signs in with it. Sign in with another secret, such as the one that ` +
          `replaces it, and deploy again.`,
      );
    }
    if (!(await api.remove(args.servicePrincipalId, id))) warnIfLeftBehind(step, id);
  },
};

/** A principal that leaves a workspace stays in the account, where its secrets go on working. */
function warnIfLeftBehind(step: Step<ServicePrincipalSecretDeclaration, PrincipalSecrets>, id: string): void {
  if (step.args.account) return;
  step.warn(
    `could not be reached, as its service principal has left the workspace. If the account still has that ` +
      `principal, delete the secret (${id}) there.`,
  );
}
