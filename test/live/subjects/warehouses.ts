import _ from "lodash";
import { owned, theOwned } from "../owned.js";
import type { LiveSubject } from "../subject.js";
import { LiveWarehouse, SMALLEST } from "../warehouses.js";

const stopped = { state: expect.stringMatching(/^STOP/) };
const tag = (key: string, value: string) => ({ key, value });

/**
 * It is stopped as soon as it is made, which costs next to nothing. No API counts restarts, so its edits are played as
 * removals and zeros, after each of which it must be stopped again.
 */
const warehouse: LiveSubject = {
  type: "SqlWarehouse",
  makes: ["SqlWarehouse"],
  async stage(workspace) {
    const name = workspace.name("warehouse");
    return {
      args: {
        name,
        clusterSize: "2x-small",
        autoStopMins: 10,
        tags: { plumbline: "ours" },
        stopAfterCreate: true,
        noWait: true,
      },
      objects: async () => _.map(await owned(workspace, "SqlWarehouse"), "details"),
      changes: [{ args: { restartPolicy: "defer" }, effect: "none", live: stopped }],
      foreign: {
        async add() {
          const it = new LiveWarehouse(workspace, (await theOwned(workspace, "SqlWarehouse")).id);
          const kept = _.pick(await it.atRest(), "name", "enable_serverless_compute", ...Object.keys(SMALLEST));
          await it.call("edit", { ...kept, tags: { custom_tags: [tag("plumbline", "ours"), tag("added", "theirs")] } });
          await it.stop();
        },
        live: { ...stopped, tags: { custom_tags: expect.arrayContaining([tag("added", "theirs")]) } },
      },
      removable: { args: { maxNumClusters: 2 }, live: { max_num_clusters: 2 } },
      // A warehouse that never stops could outlive a killed run, so an idle time of 0 is left to the emulator.
      zeros: {
        args: { enableServerlessCompute: false, enablePhoton: false },
        sent: { enable_serverless_compute: false, enable_photon: false },
        from: {},
      },
    };
  },
};

export const subjects = [warehouse];
