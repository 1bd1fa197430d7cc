import { addCatalog, addSchema, grantee, grantOn, privilegesOn, UC } from "../securables.js";
import type { LiveSubject } from "../subject.js";

/** On an empty catalog and schema of the run. The account may keep each service principal, so the cases share three. */
const grants: LiveSubject = {
  type: "Grants",
  makes: ["Catalog"],
  reuses: ["ServicePrincipal"],
  async stage(workspace) {
    const catalog = await addCatalog(workspace, "sales");
    const schema = await addSchema(workspace, catalog, "raw");
    const [data, ops, others] = await Promise.all([
      grantee(workspace, "data"),
      grantee(workspace, "ops"),
      grantee(workspace, "others"),
    ]);
    const objects = Object.entries({ catalog, schema });
    const patchOf = (type: string, name: string) => `PATCH /api/${UC}/permissions/${type}/${name}`;
    const writes = [patchOf("catalog", catalog)];
    const reading = { principal: data, privileges: ["SELECT"] };
    const both = { grants: [reading, { principal: ops, privileges: ["ALL PRIVILEGES"] }] };
    return {
      args: { catalog, grants: [reading] },
      async objects() {
        const all = objects.map(async ([type, name]) => ({ name, ...(await privilegesOn(workspace, type, name)) }));
        return (await Promise.all(all)).filter((held) => data in held || ops in held);
      },
      changes: [
        { args: both, writes, live: { [data]: ["SELECT"], [ops]: ["ALL_PRIVILEGES"] } },
        { args: { grants: [{ ...reading, privileges: ["MODIFY"] }] }, writes, live: { [data]: ["MODIFY"] } },
        {
          args: { catalog: undefined, schema },
          field: "schema",
          writes: [patchOf("schema", schema), ...writes],
          live: { name: schema, [data]: ["SELECT"] },
        },
      ],
      foreign: {
        add: () => Promise.all(objects.map(([type, name]) => grantOn(workspace, type, name, others, "USE_SCHEMA"))),
        live: { [others]: ["USE_SCHEMA"] },
      },
      removable: { args: both, live: { [ops]: ["ALL_PRIVILEGES"] } },
      isTakenOver: true,
    };
  },
};

export const subjects = [grants];
