import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import _ from "lodash";

// Pulumi's own encryption of secrets, so that secret config and outputs cost no extra run of the CLI.
const KEY = randomBytes(32);
const TAG_BYTES = 16;
const SIGNATURE = "4dabf18193072939515e22adb298388d";
const SECRET = "1b47061264138c4ac30d75fd1eb44270";

// A passphrase costs each run a million rounds of hashing. A key from a key service costs one call on loopback.
export const SECRETS_PROVIDER = { secretsprovider: "hashivault://tests", encryptedkey: btoa("vault:v1:tests") };

const keyService = createServer((_request, response) => {
  response.writeHead(200, { "content-type": "application/json", connection: "close" });
  response.end(JSON.stringify({ data: { plaintext: KEY.toString("base64") } }));
});

afterAll(() => void keyService.close());

/** The variables with which the engine gets the key. */
export const keyServiceEnvironment = _.once(async () => {
  await once(keyService.listen(0, "127.0.0.1"), "listening");
  const { port } = keyService.address() as AddressInfo;
  return { VAULT_SERVER_URL: `http://127.0.0.1:${port}`, VAULT_SERVER_TOKEN: "tests" };
});

export function encrypt(text: string): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv("aes-256-gcm", KEY, nonce);
  const sealed = Buffer.concat([cipher.update(text), cipher.final(), cipher.getAuthTag()]);
  return `v1:${nonce.toString("base64")}:${sealed.toString("base64")}`;
}

function decrypt(text: string): string {
  const [, nonce, sealed] = text.split(":").map((part) => Buffer.from(part, "base64")) as [Buffer, Buffer, Buffer];
  const decipher = createDecipheriv("aes-256-gcm", KEY, nonce).setAuthTag(sealed.subarray(-TAG_BYTES));
  return Buffer.concat([decipher.update(sealed.subarray(0, -TAG_BYTES)), decipher.final()]).toString();
}

/** Whether a value in stored state is encrypted. */
export function isSecret(value: unknown): value is { ciphertext: string } {
  return _.get(value, SIGNATURE) === SECRET;
}

/** Stored state with its secrets in the clear. */
export function reveal<T>(stored: T): T {
  return _.cloneDeepWith(stored, (value) =>
    isSecret(value) ? reveal(JSON.parse(decrypt(value.ciphertext))) : undefined,
  );
}
