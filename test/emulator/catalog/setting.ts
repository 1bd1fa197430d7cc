import { emulated } from "../client.js";

export const DEPLOYER = "deployer@example.com";
export const COLLEAGUE = "colleague@example.com";
export const ARN = "arn:aws:iam::123456789012:role/lake";
export const ROLE = { aws_iam_role: { role_arn: ARN } };
export const IN_RAW = { catalog_name: "sales", schema_name: "raw" };
export const POSTGRES = { connection_type: "POSTGRESQL", options: { host: "db", user: "me", password: "secret" } };

/** An emulator with a metastore, and raw calls to it, written as `api("GET catalogs/sales")`. */
export async function unity(options = {}) {
  const { emulator, send, settle } = await emulated({ metastore: true, ...options });
  const caller =
    (token, base = "/api/2.1/unity-catalog/", headers = {}) =>
    async (request, fields?) => {
      const [method, path] = request.split(" ");
      const response = await send(path.startsWith("/") ? path : base + path, {
        method,
        headers: { authorization: `Bearer ${token}`, "content-type": "application/json", ...headers },
        body: JSON.stringify(fields),
      });
      const text = await response.text();
      return { status: response.status, body: text.startsWith("{") ? JSON.parse(text) : text };
    };
  const api = caller(emulator.token);
  /** Gives the answer of a call that must succeed. */
  const ok = async (request, fields?) => {
    const { status, body } = await api(request, fields);
    if (status !== 200) throw new Error(`${request}: ${body.message}`);
    return body;
  };
  const clientToken = async () => {
    const { clientId: client_id, clientSecret: client_secret, url, accountId } = emulator;
    const body = new URLSearchParams({ grant_type: "client_credentials", client_id, client_secret });
    return (await (await fetch(`${url}/oidc/accounts/${accountId}/v1/token`, { method: "POST", body })).json())
      .access_token;
  };
  return {
    emulator,
    settle,
    api,
    ok,
    /** The colleague is an admin of the workspace, but not of the metastore. */
    colleague: () => caller(emulator.addPersonalToken("colleague").value),
    account: async () => caller(await clientToken(), `/api/2.0/accounts/${emulator.accountId}/`),
    clientIn: async (id) => caller(await clientToken(), undefined, { "x-databricks-workspace-id": id }),
  };
}

/** The same, with the deployer's schema `sales.raw`, credential `key` and location `lake` at `s3://lake`. */
export async function lakehouse(options = {}) {
  const setting = await unity(options);
  await setting.ok("POST catalogs", { name: "sales" });
  await setting.ok("POST schemas", { name: "raw", catalog_name: "sales" });
  await setting.ok("POST storage-credentials", { name: "key", ...ROLE });
  await setting.ok("POST external-locations", { name: "lake", url: "s3://lake", credential_name: "key" });
  return setting;
}

export const names = (items = []) => items.map(({ name }) => name);
export const denied = (message) => ({
  status: 403,
  body: { error_code: "PERMISSION_DENIED", message: expect.stringContaining(message) },
});
