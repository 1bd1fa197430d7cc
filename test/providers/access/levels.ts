import type { Emulator } from "../../../src/emulator/index.js";

export const ADA = "ada@example.com";
export const APPLICATION = "0a1b2c3d-1111-4222-8333-444455556666";

export const inAccount = (service: Emulator) => ({ account: { accountId: service.accountId, host: service.url } });

/** The two places where identities can be, with what leads a resource there and the handles that see it. */
export const LEVELS = [
  {
    level: "workspace",
    env: (_service: Emulator) => ({}),
    at: (_service: Emulator) => ({}),
    identities: (service: Emulator): Emulator["accountIdentities"] => service,
  },
  {
    level: "account",
    env: (service: Emulator) => service.accountEnv,
    at: inAccount,
    identities: (service: Emulator) => service.accountIdentities,
  },
];

export const [WORKSPACE, ACCOUNT] = LEVELS;
