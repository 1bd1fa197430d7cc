import { Reply } from "../kernel/reply";
import { type Arm, type ArmCall, armError, canonical } from "./arm";
import type { Collection, Entry } from "./collection";
import type { Operations } from "./operations";

export function addResourceRoutes(arm: Arm, operations: Operations, collection: Collection): void {
  const { type } = collection;
  const list = `providers/Microsoft.Databricks/${type.name}`;
  const one = `resourceGroups/:group/${list}/:name`;
  const named = ({ params }: ArmCall): Entry | undefined => collection.find(params.group, params.name);
  const required = (call: ArmCall): Entry => {
    const entry = named(call);
    if (entry) return entry;
    const what = `Microsoft.Databricks/${type.name}/${String(call.params.name)}`;
    throw armError(404, "ResourceNotFound", `The Resource '${what}' was not found.`);
  };
  const polling = (entry: Entry, method: string): Record<string, string> => {
    if (!entry.operation || type.isImmediate(method)) return {};
    const result = method === "DELETE" ? undefined : () => collection.view(entry);
    return operations.headersFor(entry.operation, method, result);
  };

  for (const path of [list, `resourceGroups/:group/${list}`]) {
    arm.route(`GET ${path}`, ({ params }) => ({
      value: collection
        .all()
        .filter(({ group }) => canonical(group) === canonical(params.group ?? group))
        .map((entry) => collection.view(entry)),
    }));
  }
  arm.route(`GET ${one}`, (call) => collection.view(required(call)));
  arm.route(`PUT ${one}`, (call) => {
    const status = named(call) && type.isImmediate("PUT") ? 200 : 201;
    const entry = collection.put(String(call.params.group), String(call.params.name), call.body, call.principal);
    return Reply.json(status, collection.view(entry), polling(entry, "PUT"));
  });
  arm.route(`PATCH ${one}`, (call) => {
    const entry = required(call);
    collection.patch(entry, call.body, call.principal);
    return type.isImmediate("PATCH") ? collection.view(entry) : new Reply(202, "", polling(entry, "PATCH"));
  });
  arm.route(`DELETE ${one}`, (call) => {
    const entry = named(call);
    if (!entry) return new Reply(204);
    collection.delete(entry, call.query.forceDeletion === "true");
    return new Reply(type.isImmediate("DELETE") ? 200 : 202, "", polling(entry, "DELETE"));
  });
}
