import _ from "lodash";
import { startEmulator } from "../../../src/emulator/index.js";
import { SUBJECT } from "../../contract/subject.js";
import { allSubjects } from "../../contract/subjects.js";
import { Trial } from "../../contract/trial.js";
import { labelOf } from "../../model/reference.js";
import { add, block, DEPLOYER } from "./setting.js";

/** These live in Azure or Spot, which IP lists do not guard. */
const ELSEWHERE = ["AccessConnector", "AzureWorkspace", "Elastigroup"];

test("no type takes a blocked call to mean that its object is gone", async () => {
  for (const subject of _.reject(await allSubjects(), ({ type }) => ELSEWHERE.includes(type))) {
    const service = await startEmulator({ clock: "manual", cloud: subject.cloud, metastore: subject.needsMetastore });
    try {
      const trial = new Trial(subject, service);
      const { stack } = trial;
      await stack.up(trial.program());
      for (const lists of [service.ipLists, service.accountIpLists]) {
        add(lists, block("theirs", DEPLOYER));
        lists.setSwitch(true);
      }
      for (const { errors } of [await stack.trying.refresh(), await stack.trying.destroy()]) {
        expect([labelOf(subject), errors[0]]).toEqual([
          labelOf(subject),
          expect.stringContaining("keep this machine out"),
        ]);
        expect(_.map(stack.state, "name")).toContain(SUBJECT);
      }
    } finally {
      await service.close();
    }
  }
}, 300_000);
