import type { Emulator } from "../../../src/emulator/index.js";
import type { Subject } from "../subject.js";

const writes = [/^PATCH \/api\/2\.0\/sql\/queries\//];
const again = { writes, isRepetition: true };
const day = { name: "day", dateValue: { dynamicDateValue: "NOW" } };
const required = { queryText: "SELECT 1", warehouseId: "1234567890abcdef" };

/** A field that was never set is the same as one that was cleared. */
const UNSET = { description: "", catalog: "", schema: "", tags: [], parameters: [], apply_auto_limit: false };

const objects = (service: Emulator) => service.queries.list().map(({ fields }) => ({ ...UNSET, ...fields }));

export const subjects: Subject[] = [
  {
    type: "Query",
    args: { ...required, tags: ["ours"] },
    objects,
    changes: [
      { args: { displayName: "Revenue" }, writes, live: { display_name: "Revenue" } },
      { args: { queryText: "SELECT 2" }, writes, live: { query_text: "SELECT 2" } },
      { args: { warehouseId: "fedcba0987654321" }, ...again, live: { warehouse_id: "fedcba0987654321" } },
      { args: { description: "new" }, ...again, live: { description: "new" } },
      { args: { catalog: "sales" }, ...again, live: { catalog: "sales" } },
      { args: { schema: "raw" }, ...again, live: { schema: "raw" } },
      { args: { parameters: [day] }, ...again, live: { parameters: [{ date_value: { dynamic_date_value: "NOW" } }] } },
      { args: { tags: ["ours", "more"] }, writes, live: { tags: expect.arrayContaining(["ours", "more"]) } },
      { args: { applyAutoLimit: true }, ...again, live: { apply_auto_limit: true } },
      { args: { runAsMode: "VIEWER" }, ...again, live: { run_as_mode: "VIEWER" } },
      { args: { ownerUserName: "colleague@example.com" }, writes, live: { owner_user_name: "colleague@example.com" } },
      { args: { parentPath: "/Shared" }, effect: "replace", live: { parent_path: "/Workspace/Shared" } },
      { args: { extra: { catalog: "main" } }, writes, live: { catalog: "main" } },
      { args: { ifExists: "adopt" }, effect: "none" },
    ],
    foreign: {
      add: (service) => service.queries.list()[0]?.edit({ tags: ["ours", "theirs"] }),
      live: { tags: expect.arrayContaining(["theirs"]) },
    },
    removable: { args: { description: "old" }, live: { description: "old" } },
    zeros: {
      args: { description: "", applyAutoLimit: false },
      sent: { query: { description: "", apply_auto_limit: false } },
      from: { description: "old", applyAutoLimit: true },
    },
  },
  {
    type: "Query",
    variant: "losing its fields",
    args: {
      ...required,
      description: "old",
      catalog: "sales",
      schema: "raw",
      parameters: [day],
      tags: ["ours"],
      applyAutoLimit: true,
      runAsMode: "OWNER",
      ownerUserName: "colleague@example.com",
    },
    objects,
    changes: [
      { args: { description: undefined }, writes, live: { description: "" } },
      { args: { catalog: undefined }, ...again, live: { catalog: "" } },
      { args: { schema: undefined }, ...again, live: { schema: "" } },
      { args: { parameters: undefined }, ...again, live: { parameters: [] } },
      { args: { tags: undefined }, writes, live: { tags: [] } },
      { args: { applyAutoLimit: undefined }, ...again, live: { apply_auto_limit: false } },
    ],
  },
];
