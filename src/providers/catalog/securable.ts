// The handler of every object that goes by name. `lineage.ts` in `api/catalog` says how one is found after a rename.
import { omitBy } from "lodash";
import { identityOf, idOf, lineageOf } from "../../api/catalog/lineage";
import { isForbidden, type Securable, type UnityCatalog, unityCatalogOf } from "../../api/catalog/unity-catalog";
import type { JsonObject } from "../../diff";
import { fullNameOf } from "../../resources/catalog/securable";
import type { Handler, Scope } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { inWorkspace } from "../scopes";
import { untilDeleted } from "./delete-by-name";
import { explainingRights } from "./rights";
import { createSecurable } from "./securable-create";
import { deleteSecurable } from "./securable-delete";
import { securableListing } from "./securable-list";
import { readSecurable } from "./securable-read";
import type { SecurableArgs, SecurableType } from "./securable-type";
import { updateSecurable } from "./securable-update";

/** The objects outlive any workspace, so one that has vanished is an error and no sign that they are gone. */
export const inMetastore: Scope<UnityCatalog> = { ...inWorkspace(unityCatalogOf), hasVanished: undefined };

/** Databricks adds properties with this prefix to a catalog or a schema by itself. */
const SYSTEM_PROPERTIES = "unity.catalog.managed.";

export function securableHandler<Args extends SecurableArgs>(
  type: SecurableType<Args>,
): Handler<Args, UnityCatalog, Securable> {
  const { definition, kind } = type;
  return {
    definition,
    scope: inMetastore,
    computed: (args) => Promise.resolve({ fullName: fullNameOf(args) }),

    async find({ api, declared }) {
      const { metastoreId } = await api.metastore({ mayBeNew: true });
      // One that the caller may not see cannot be adopted either, and the create will say that the name is taken.
      const namesake = await api.get(kind, fullNameOf(declared)).catch((error: unknown) => {
        if (!isForbidden(error)) throw error;
      });
      return namesake ? [identityOf(kind, metastoreId, namesake).id] : [];
    },

    listing: securableListing(kind),

    completeId: (step, given) =>
      explainingRights(step, async () => {
        const fullName = fullNameOf(step.declared);
        await step.api.metastore();
        const object = await step.api.get(kind, fullName);
        const id = object && idOf(await lineageOf(step.api, kind, object));
        if (given !== id && given.toLowerCase() !== fullName) {
          throw new Refusal(
            `is declared as ${fullName}, and cannot adopt ${given}, as adoption never renames. Give the import option ` +
              `the full name, declare that same name, and rename it in a later deploy.`,
          );
        }
        if (id === undefined) throw new Refusal(`was not found (${fullName}). Check the name and the workspace.`);
        return id;
      }),

    read: (step, id) => explainingRights(step, () => readSecurable(type, step, id)),
    chosen: (_step, { value }) => ({
      ...value,
      properties: omitBy(value.properties as JsonObject, (_text, key) => key.startsWith(SYSTEM_PROPERTIES)),
    }),
    create: (step) => explainingRights(step, () => createSecurable(type, step)),
    update: (step) => explainingRights(step, () => updateSecurable(type, step)),
    // Two resources can have one object in state. The second must not send its delete to a name that is free again.
    delete: (step, id) =>
      step.runtime.inTurn(["delete", kind.path, id], () =>
        explainingRights(step, () => untilDeleted(step.runtime, () => deleteSecurable(type, step))),
      ),
  };
}
