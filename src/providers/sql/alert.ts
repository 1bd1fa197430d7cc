import { omit, pick } from "lodash";
import { restCollection, type RestObject } from "../../api/rest-collection";
import { compact } from "../../diff";
import { fromWire, toWire } from "../../resources/core";
import { alertDefinition } from "../../resources/sql/alert";
import { changedFields } from "../factories/changed-fields";
import { restHandler } from "../factories/rest-handler";
import { inWorkspace } from "../scopes";

const routes = { path: "/api/2.0/alerts", idField: "id", listField: "alerts", listQuery: { page_size: 100 } };

/** The API's model requires these in every body, whatever the mask names. */
const REQUIRED = ["displayName", "queryText", "warehouseId", "evaluation", "schedule"];

/** The service sets these as the alert runs. They lie in a block that an update sends whole. */
const RESULTS = ["evaluation.state", "evaluation.last_evaluated_at"];

const settingsIn = (answer: RestObject): RestObject => omit(answer, RESULTS);

const rest = restHandler(alertDefinition, {
  scope: inWorkspace(restCollection(routes)),
  isListPartial: true,
  fromAnswer: (answer) => (answer.lifecycle_state === "DELETED" ? undefined : settingsIn(answer)),
});

export const alert: typeof rest = {
  ...rest,

  async update(step) {
    if (step.edits.length === 0) return {};
    const { schema } = alertDefinition;
    const changed = toWire(schema, changedFields(step));
    const body = { ...toWire(schema, pick(step.target, REQUIRED)), ...changed };
    const query = { update_mask: Object.keys(changed).join(",") };
    const answer = step.api.objectIn(await step.api.update("PATCH", step.id, body, { query }));
    return { value: answer && compact(fromWire(schema, settingsIn(answer))) };
  },

  async delete(step, id) {
    if (!step.args.purgeOnDelete) return rest.delete(step, id);
    try {
      await step.api.remove(id, { purge: true });
    } catch (error) {
      // The service may refuse to purge what someone has put in the trash already.
      if (await rest.read(step, id).catch(() => true)) throw error;
    }
  },
};
