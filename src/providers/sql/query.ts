import { restCollection } from "../../api/rest-collection";
import { queryDefinition } from "../../resources/sql/query";
import { restHandler } from "../factories/rest-handler";
import { inWorkspace } from "../scopes";

const routes = { path: "/api/2.0/sql/queries", idField: "id", listField: "results", listQuery: { page_size: 100 } };

export const query = restHandler(queryDefinition, {
  scope: inWorkspace(restCollection(routes)),
  update: "PATCH",
  afterCreate: ["ownerUserName"],
  isListPartial: true,
  toRequest: (fields, write) => ({
    query: fields,
    // Without this, a name that is taken is silently altered.
    auto_resolve_display_name: false,
    ...(write === "update" && { update_mask: Object.keys(fields).join(",") }),
  }),
  fromAnswer: (answer) => (answer.lifecycle_state === "TRASHED" ? undefined : answer),
});
