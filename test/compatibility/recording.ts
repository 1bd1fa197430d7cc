import { stringify } from "node:querystring";
import _ from "lodash";
import { type Cloud, DURATIONS, type Emulator, type EmulatorOptions } from "../../src/emulator/index.js";
import type { Program } from "../engine/inline.js";

/** For each cloud: adds to the service what others made before, and gives the program. */
export type Programs = Record<Cloud, (service: Emulator) => Program>;

export interface Call {
  readonly method: string;
  readonly target: string;
  readonly headers: Record<string, string>;
  readonly body?: string;
}

/**
 * A stack as a release stored it, with the calls by which that release brought the service to match. The emulator gives
 * the same ids to the same calls, so sending them again restores the service with none of today's provider code.
 */
export interface Recording {
  readonly calls: readonly Call[];
  readonly state: { deployment: { resources: { type: string }[] } };
}

/** Time stands still and nothing takes any, so that the order of the calls decides all. */
export function stillOptions(cloud: Cloud): EmulatorOptions {
  const lifetimes = { accessToken: DURATIONS.accessToken, personalToken: 100 * 365 * 24 * 3_600_000 };
  return { cloud, clock: "manual", durations: { ..._.mapValues(DURATIONS, () => 0), ...lifetimes } };
}

export const RECORDED_AT = "2026-01-07T12:00:00Z";

const ORIGIN = "http://emulator.invalid";
const ARM = "https://management.azure.com/";
const AZURE_DATABRICKS = "2ff814a6-3304-4ab8-85cb-cd0e6f879c1d";
const KEPT_HEADERS = ["content-type", "x-databricks-workspace-id", "x-databricks-org-id"];
const isForSpot = (path: string) => path.startsWith("/aws/");

/** Notes every call from now on, but for those that sign in. */
export function noteCalls(service: Emulator): Call[] {
  const calls: Call[] = [];
  service.inject({
    path: /^(?!.*\/(oidc|oauth2)\/)/,
    times: Infinity,
    fault: {
      before: ({ method, path, query, headers, bytes }) =>
        calls.push({
          method,
          target: _.compact([path, stringify(query)]).join("?"),
          headers: _.pick(headers, KEPT_HEADERS) as Call["headers"],
          body: bytes.toString() || undefined,
        }),
    },
  });
  return calls;
}

export async function replay(service: Emulator, calls: readonly Call[]): Promise<void> {
  const [forArm, forDatabricks] = [await signIn(service, ARM), await signIn(service, AZURE_DATABRICKS)];
  for (const { method, target, headers, body } of calls) {
    const token = target.startsWith("/api/") ? forDatabricks : forArm;
    const authorization = `Bearer ${isForSpot(target) ? service.env.SPOTINST_TOKEN : token}`;
    const answer = await fetch(service.url + target, { method, headers: { ...headers, authorization }, body });
    await answer.arrayBuffer();
  }
}

/** `resource` is what a token on Azure is for. */
async function signIn(service: Emulator, resource: string): Promise<string> {
  const { url, cloud, accountId, azureEnv, clientId, clientSecret } = service;
  const [path, form] =
    cloud === "azure"
      ? [
          `/entra/${azureEnv.ARM_TENANT_ID}/oauth2/token`,
          {
            client_id: azureEnv.ARM_CLIENT_ID,
            client_secret: azureEnv.ARM_CLIENT_SECRET,
            resource,
          },
        ]
      : [
          `/oidc/accounts/${accountId}/v1/token`,
          { client_id: clientId, client_secret: clientSecret, scope: "all-apis" },
        ];
  const body = new URLSearchParams({ ...form, grant_type: "client_credentials" });
  const answer = await fetch(url + path, { method: "POST", body });
  expect(answer.status).toBe(200);
  return ((await answer.json()) as { access_token: string }).access_token;
}

/** Leaves out the emulator's port and tokens, and where the program lay. */
export function toText(service: Emulator, recording: Recording): string {
  const text = JSON.stringify(
    recording,
    (key, value) => (["sourcePosition", "stackTrace"].includes(key) ? undefined : value),
    1,
  );
  return `${text.replaceAll(service.url, ORIGIN).replace(/(dapi|dose)[\da-f]{32}/g, "not-a-real-token")}\n`;
}

export function fromText(service: Emulator, text: string): Recording {
  return JSON.parse(text.replaceAll(ORIGIN, service.url));
}
