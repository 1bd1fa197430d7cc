import _ from "lodash";
import { secretStoreOf } from "../../../src/api/access/secrets.js";
import { addGroup } from "../fixtures.js";
import { owned } from "../owned.js";
import type { LiveSubject } from "../subject.js";
import type { Workspace } from "../workspace.js";

const API = "POST /api/2.0/secrets";

/** No API shows a secret's value. */
async function keysIn({ http }: Workspace, scope: string): Promise<string[]> {
  return (await secretStoreOf(http).keys(scope).all()).map(({ key }) => key.toLowerCase());
}

const theirSecret = ({ http }: Workspace, scope: string) => ({
  add: () => secretStoreOf(http).put(scope, "theirs", "1"),
  live: { keys: expect.arrayContaining(["theirs"]) },
});

async function addScope(workspace: Workspace): Promise<string> {
  const scope = workspace.name("Vault");
  await secretStoreOf(workspace.http).createScope({ scope });
  return scope;
}

const secretScope: LiveSubject = {
  type: "SecretScope",
  makes: ["SecretScope"],
  async stage(workspace) {
    const [name, other] = [workspace.name("Vault"), { name: workspace.name("other") }];
    return {
      args: { name },
      objects: async () =>
        Promise.all(
          (await owned(workspace, "SecretScope")).map(async ({ id }) => ({
            name: id,
            keys: await keysIn(workspace, id),
          })),
        ),
      changes: [
        { args: other, effect: "replace", live: other },
        { args: { backendType: "DATABRICKS", ifExists: "fail" }, effect: "none" },
      ],
      foreign: theirSecret(workspace, name),
    };
  },
};

const secret: LiveSubject = {
  type: "Secret",
  makes: ["SecretScope"],
  async stage(workspace) {
    const scope = await addScope(workspace);
    return {
      needs: async () => ({ scope }),
      args: { key: "Password", stringValue: "hunter-two" },
      async objects() {
        const keys = await keysIn(workspace, scope);
        return _.without(keys, "theirs").map((key) => ({ key, keys }));
      },
      changes: [
        { args: { stringValue: "hunter-three" }, writes: [`${API}/put`] },
        { args: { key: "other" }, effect: "replace", live: { key: "other" } },
      ],
      foreign: theirSecret(workspace, scope),
      zeros: { args: { stringValue: "" }, sent: { string_value: "" }, from: {} },
    };
  },
};

const secretAcl: LiveSubject = {
  type: "SecretAcl",
  makes: ["SecretScope", "Group"],
  async stage(workspace) {
    await Promise.all(["data", "ops", "others"].map((name) => addGroup(workspace, name)));
    const [data, ops, others] = [workspace.name("data"), workspace.name("ops"), workspace.name("others")];
    const [store, scope] = [secretStoreOf(workspace.http), await addScope(workspace)];
    return {
      needs: async () => ({ scope }),
      args: { principal: data, permission: "READ" },
      async objects() {
        const acls = await store.acls(scope).all();
        return acls.filter(({ principal }) => [data, ops].includes(principal)).map((acl) => ({ ...acl, acls }));
      },
      changes: [
        { args: { permission: "MANAGE" }, writes: [`${API}/acls/put`], live: { permission: "MANAGE" } },
        { args: { principal: ops }, effect: "replace", live: { principal: ops, permission: "READ" } },
      ],
      foreign: {
        add: () => store.sendAcl(scope, others, "WRITE"),
        live: { acls: expect.arrayContaining([{ principal: others, permission: "WRITE" }]) },
      },
      isTakenOver: true,
    };
  },
};

/** Only its comment can hold the prefix, so that is never empty. */
const token: LiveSubject = {
  type: "Token",
  makes: ["Token"],
  async stage(workspace) {
    const renamed = { comment: workspace.name("renamed") };
    return {
      args: { comment: workspace.name("token"), lifetimeSeconds: 3600 },
      objects: async () => _.map(await owned(workspace, "Token"), "details"),
      changes: [
        { args: renamed, writes: [/^PATCH \/api\/2\.0\/token\/\w+$/], live: renamed },
        { args: { lifetimeSeconds: 7200 }, effect: "replace" },
      ],
      cannotBeAdopted: true,
    };
  },
};

export const subjects = [secretScope, secret, secretAcl, token];
