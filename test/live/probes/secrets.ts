import _ from "lodash";
import { secretStoreOf } from "../../../src/api/access/secrets.js";
import { tokensOf } from "../../../src/api/access/tokens.js";
import { addGroup } from "../fixtures.js";
import { type Bench, either, listIn, type Probes, refused } from "./probe.js";

const TOKEN_SECONDS = 5;

async function withSecret(bench: Bench) {
  const { workspace } = bench;
  const [store, scope] = [secretStoreOf(workspace.http), bench.newName()];
  await store.createScope({ scope });
  await store.put(scope, "Key", "no-secret");
  const listed = async () => listIn(await workspace.get("2.0/secrets/list", { scope }), "secrets")[0];
  return { store, scope, secret: await workspace.until("the secret", listed) };
}

export const secretProbes: Probes = {
  secretNamesLowerCased: async (bench) => either((await bench.once(withSecret)).secret.key, { on: "key", off: "Key" }),
  secretTimestampIsText: async (bench) => _.isString((await bench.once(withSecret)).secret.last_updated_timestamp),
  async scopeExistsIs409(bench) {
    const { store, scope } = await bench.once(withSecret);
    return either((await refused(store.createScope({ scope }))).status, { on: 409, off: 400 });
  },
  async secretAclWritesLost(bench) {
    const { workspace } = bench;
    const { store, scope } = await bench.once(withSecret);
    const groups = [bench.unique(), bench.unique()];
    await Promise.all(groups.map((name) => addGroup(workspace, name)));
    await Promise.all(groups.map((name) => store.sendAcl(scope, workspace.name(name), "READ")));
    await workspace.settle();
    const kept = (await store.acls(scope).all()).filter(({ principal }) => workspace.owns(principal));
    return either(kept.length, { on: 1, off: 2 });
  },
  async expiredTokensListed(bench) {
    const { workspace } = bench;
    const comment = bench.newName();
    await workspace.post("2.0/token/create", { comment, lifetime_seconds: TOKEN_SECONDS });
    await workspace.sleep(TOKEN_SECONDS);
    await workspace.settle();
    return _.some(await tokensOf(workspace.http).cache.all(), { comment });
  },
};
