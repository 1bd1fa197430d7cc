import { readFileSync } from "node:fs";
import type { Declare } from "../../direct/index.js";
import type { Subject } from "../subject.js";

const LIBS = "/Volumes/main/default/libs";
const writes = [/^PUT \/api\/2\.0\/fs\/files\/Volumes\/main\/default\/libs\//];

const volume = (declare: Declare, name: string) =>
  declare("Volume", name, { catalogName: "main", schemaName: "default" });

export const subjects: Subject[] = [
  {
    type: "VolumeFile",
    needsMetastore: true,
    needs: async (declare) => ({ volumeName: (await volume(declare, "libs")).fullName }),
    args: { path: "init/setup.sh", content: "echo 1\r\n" },
    objects: ({ volumeFiles }) =>
      volumeFiles.paths().map((path) => ({ path, text: String(volumeFiles.get(path).bytes) })),
    changes: [
      { args: { content: "echo 1\n" }, writes, live: { text: "echo 1\n" } },
      { args: { content: "" }, writes, isRepetition: true, live: { text: "" } },
      { args: { path: "boot/start.sh" }, effect: "replace", live: { path: `${LIBS}/boot/start.sh` } },
    ],
    fields: {
      source: { to: __filename, with: { content: undefined }, live: { text: readFileSync(__filename, "utf8") } },
      volumeName: {
        to: async (declare) => (await volume(declare, "other")).fullName,
        effect: "replace",
        live: { path: "/Volumes/main/default/other/init/setup.sh" },
      },
      volumeId: "It changes only together with the volume, which test/providers/volume-files renames and replaces",
      ifExists: { to: "adopt", effect: "none" },
    },
    lacks: {
      foreign: "Its content is one value, to which nobody can add",
      removable: "It has a path and content, and needs both",
      zeros: "The content is sent as raw bytes, not in a JSON body. One of the changes empties it",
    },
  },
];
