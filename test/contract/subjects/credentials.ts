import type { Emulator } from "../../../src/emulator/index.js";
import { ACCOUNT, LEVELS } from "../../providers/access/levels.js";
import { SUBJECT, type Subject } from "../subject.js";

export const GITHUB = "https://token.actions.githubusercontent.com";
const DAY = 86_400_000;

/** The id of a service principal that someone else made. */
function robot(people: Emulator["accountIdentities"], name: string): string {
  const made = people.servicePrincipals().find(({ displayName }) => displayName === name);
  return (made ?? people.addServicePrincipal(name)).id;
}

const secrets = LEVELS.map(({ level, env, at, identities }): Subject => {
  const isWorkspace = level === "workspace";
  return {
    type: "ServicePrincipalSecret",
    variant: `in the ${level}`,
    isRepetition: !isWorkspace,
    env,
    needs: async (_declare, service) => ({ ...at(service), servicePrincipalId: robot(identities(service), "robot") }),
    args: { lifetime: "864000s" },
    objects: (service) =>
      service.accountIdentities.servicePrincipals().flatMap(({ id, displayName }) =>
        service.servicePrincipalSecrets(id).map(({ expiresAt, scopes }) => ({
          owner: displayName,
          days: Math.round((expiresAt - service.clock.now()) / DAY),
          scopes,
        })),
      ),
    changes: [{ args: { lifetime: "1728000s" }, effect: "replace", live: { days: 20 } }],
    fields: isWorkspace
      ? {
          servicePrincipalId: {
            to: (_declare, service) => robot(service, "other"),
            effect: "replace",
            live: { owner: "other" },
          },
          scopes: { to: ["sql"], effect: "replace" },
          timeRotating: "The service never sees it. The tests of rotation change it",
        }
      : {},
    lacks: {
      foreign: "A secret cannot be edited",
      removable: "Only a replacement could take a field back",
      zeros: "A lifetime cannot be 0, and no text may be empty",
    },
    cannotBeAdopted: true,
  };
});

const policies = (service: Emulator) =>
  [undefined, ...service.accountIdentities.servicePrincipals()].flatMap((owner) =>
    service
      .federationPolicies(owner?.id)
      .list()
      .map(({ fields }) => ({ ...fields, owner: owner?.displayName })),
  );

const writes = [/^PATCH .*\/federationPolicies\/subject$/];
const prod = { issuer: GITHUB, subject: "repo:acme/data:environment:prod" };

const ofPrincipal: Subject = {
  type: "FederationPolicy",
  variant: "of a service principal",
  env: ACCOUNT.env,
  needs: async (_declare, service) => ({
    ...ACCOUNT.at(service),
    servicePrincipalId: robot(service.accountIdentities, "robot"),
  }),
  args: { policyId: SUBJECT, oidcPolicy: prod },
  objects: policies,
  changes: [
    {
      args: { oidcPolicy: { ...prod, subject: "repo:acme/data:ref:refs/heads/main", audiences: ["b", "a"] } },
      writes,
      live: { oidc_policy: { subject: "repo:acme/data:ref:refs/heads/main", audiences: ["b", "a"] } },
    },
    { args: { policyId: "ci" }, effect: "replace", live: { policy_id: "ci" } },
  ],
  fields: {
    servicePrincipalId: {
      to: (_declare, service) => robot(service.accountIdentities, "other"),
      effect: "replace",
      live: { owner: "other" },
    },
  },
  foreign: {
    add: (service) =>
      service
        .federationPolicies(robot(service.accountIdentities, "robot"))
        .get(SUBJECT)
        .edit({ oidc_policy: { jwks_uri: `${GITHUB}/keys` } }),
    live: { oidc_policy: { jwks_uri: `${GITHUB}/keys` } },
  },
  removable: { args: { description: "Deploys" }, live: { description: "Deploys" } },
  zeros: { args: { description: "" }, sent: { description: "" }, from: { description: "Deploys" } },
};

const ofAccount: Subject = {
  type: "FederationPolicy",
  variant: "of the account",
  isRepetition: true,
  env: ACCOUNT.env,
  needs: async (_declare, service) => ACCOUNT.at(service),
  args: { policyId: SUBJECT, oidcPolicy: { issuer: GITHUB } },
  objects: policies,
  changes: [{ args: { description: "Everyone" }, writes, live: { description: "Everyone" } }],
  removable: {
    args: { oidcPolicy: { issuer: GITHUB, subjectClaim: "email", audiences: ["acme"] } },
    live: { oidc_policy: { subject_claim: "email", audiences: ["acme"] } },
  },
};

export const subjects = [...secrets, ofPrincipal, ofAccount];
