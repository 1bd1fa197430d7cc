import { groupBy, sortBy } from "lodash";
import { readGrants } from "../../../api/catalog/grants";
import type { UnityCatalog } from "../../../api/catalog/unity-catalog";
import type { JsonObject } from "../../../diff";
import { addressOf } from "../../../providers/catalog/grants-object";
import { RESOURCE_TYPES, targetOf } from "../../../resources/catalog/grants-objects";
import { storedPrivilege } from "../../../resources/catalog/privileges";
import { type Candidate, exported } from "../exported-type";
import { metastoreIdOf, WORKSPACE_GROUP } from "./securables";

interface Grant extends JsonObject {
  principal: string;
  privileges: string[];
}

export const grants = exported<UnityCatalog>({
  type: "Grants",
  isShare: true,

  async candidates(search) {
    const on = (field: string, name: string, target = name): Candidate => ({
      id: field,
      name,
      given: { [field]: target, grants: [] },
    });
    const objects = Object.entries(RESOURCE_TYPES).flatMap(([field, type]) =>
      type === undefined ? [] : search.covered(type).map(({ name }) => on(field, name)),
    );
    const metastoreId = search.admits("Grants", "metastore") ? await metastoreIdOf(search) : undefined;
    return metastoreId === undefined ? objects : [on("metastore", "metastore", metastoreId), ...objects];
  },

  // The handler's read hides the grants that a new resource does not declare.
  async read({ api, declared }) {
    const held = sortBy(await readGrants(api.http, addressOf(targetOf(declared))), "principal", "privilege");
    const pairs = held.map(({ principal, privilege }) => ({ principal, privileges: [storedPrivilege(privilege)] }));
    return { value: { ...declared, grants: pairs }, raw: undefined };
  },

  trim(chosen) {
    const isDefault = ({ principal, privileges }: Grant): boolean =>
      WORKSPACE_GROUP.test(principal) ||
      (chosen.catalog === "main" && principal === "account users" && privileges.includes("USE_CATALOG"));
    const given = (chosen.grants as Grant[]).filter((grant) => !isDefault(grant));
    return given.length > 0 ? { ...chosen, grants: given } : undefined;
  },

  tidy: ({ grants: pairs, ...object }) => ({
    ...object,
    grants: Object.values(groupBy(pairs as Grant[], ({ principal }) => `to ${principal}`)).map((alike) => ({
      principal: alike[0]?.principal,
      privileges: alike.flatMap(({ privileges }) => privileges),
    })),
  }),
});
