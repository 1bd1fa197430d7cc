import _ from "lodash";
import { startEmulator } from "../../src/emulator/index.js";
import type { Subject } from "../contract/subject.js";
import { Trial } from "../contract/trial.js";
import type { Sent } from "./models.js";

/** Sign-in and the discovery of its endpoints follow OAuth, and no client's model. */
const SIGN_IN = /^\/(oidc|entra|\.well-known)\//;

/** Every request of a subject's life, through each change that the contract knows of, less those for what it needs. */
export async function requestsOf(subject: Subject): Promise<Sent[]> {
  const service = await startEmulator({ clock: "manual", cloud: subject.cloud, metastore: subject.needsMetastore });
  const sent: Sent[] = [];
  const { changes, removable, zeros } = subject;
  try {
    for (const patch of [{}, ..._.map(_.compact([...changes, removable, zeros]), "args")]) {
      service.reset();
      const trial = new Trial(subject, service);
      await trial.stack.up(trial.surroundings);
      // The log does not hold a multipart form.
      const before = ({ method, path, bytes }) => {
        const parts = [...bytes.toString().matchAll(/form-data; name="(.+?)".*\r\n(?:.+\r\n)*\r\n(.*)/g)];
        sent.push({ method, path, body: Object.fromEntries(parts.map(([, name, value]) => [name, value])) });
      };
      service.inject({ path: "/api/2.0/workspace/import", times: Infinity, fault: { before } });
      const start = patch === zeros?.args ? (zeros.from ?? patch) : {};
      sent.push(...(await trial.stack.up(trial.program(start))).requests);
      sent.push(...(await trial.stack.up(trial.program(patch), { refresh: true })).requests);
      if (patch === removable?.args) sent.push(...(await trial.stack.up(trial.program())).requests);
      sent.push(...(await trial.stack.up(trial.surroundings)).requests);
    }
  } finally {
    await service.close();
  }
  return sent.filter(({ path }) => !SIGN_IN.test(path));
}
