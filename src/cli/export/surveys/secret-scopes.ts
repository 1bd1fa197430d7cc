import { callerIfKnown } from "../../../api/access/caller";
import type { Acl, SecretStore } from "../../../api/access/secrets";
import { mapConcurrently } from "../concurrency";
import { type Candidate, exported } from "../exported-type";

export const secretScopes = exported({
  type: "SecretScope",
  trim({ backendType: _derived, ...chosen }, _live, _candidate, remark) {
    if (!chosen.keyvaultMetadata)
      remark("is exported without its secrets, whose values cannot be read. They stay, unless the scope is deleted.");
    return chosen;
  },
});

export const secretAcls = exported<SecretStore, Acl>({
  type: "SecretAcl",
  isShare: true,
  async candidates(search) {
    const lists = await mapConcurrently(search.covered("SecretScope"), async ({ name: scope }) =>
      (await search.list("SecretAcl", { scope })).map((acl) => ({
        ...acl,
        label: `${scope} ${acl.name.replace(/@.*/s, "")}`,
      })),
    );
    return lists.flat() as Candidate<Acl>[];
  },
  async read({ api, args: { scope } }, { raw }) {
    // No deploy takes this entry away, so it is nothing to manage.
    const isOfDeployer = raw?.permission === "MANAGE" && raw.principal === (await callerIfKnown(api.http))?.userName;
    return raw && !isOfDeployer ? { value: { scope, ...raw }, raw } : undefined;
  },
});
