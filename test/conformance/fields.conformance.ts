import _ from "lodash";
import { allSubjects } from "../contract/subjects.js";
import { Trial } from "../contract/trial.js";
import { startEmulator } from "../../src/emulator/index.js";
import type { Subject } from "../contract/subject.js";
import { declarable, PASSED_ON } from "./declarable.js";
import { Models, type Sent } from "./models.js";

/** What the library sends and the clients lack, by the reason to send it all the same. */
const EXCEPTIONS: Record<string, string[]> = {
  "SCIM defines it for every read, and the client has it on lists and users. If ignored, the answer is only longer": [
    "GET /api/2.0/accounts/{account_id}/scim/v2/Groups/{id} ?attributes",
    "GET /api/2.0/accounts/{account_id}/scim/v2/ServicePrincipals/{id} ?attributes",
    "GET /api/2.0/preview/scim/v2/Groups/{id} ?attributes",
    "GET /api/2.0/preview/scim/v2/ServicePrincipals/{id} ?attributes",
  ],
  "The client sends it from its hand-written download, which has no model": [
    "GET /api/2.0/workspace/export ?direct_download",
  ],
  "No argument: ARM adds it to a workspace, and a PUT sends back what it read": [
    "azure.workspace.properties.parameters.enableFedRampCertification",
  ],
  "Spot's OpenAPI document or its Go client has it, and it is sent only if declared": [
    "PUT /aws/ec2/group/{id}/roll drainingTimeout",
    "spot.LaunchSpecification.loadBalancerNames",
    "spot.Strategy.minimumInstanceLifetime",
    "spot.TargetTrackingPolicy.evaluationPeriods",
    "spot.TargetTrackingPolicy.extendedStatistic",
    "spot.TargetTrackingPolicy.maxCapacityPerScale",
    "spot.TargetTrackingPolicy.period",
    "spot.TargetTrackingPolicy.predictive",
  ],
};

let models: Models;
beforeAll(async () => void (models = await Models.load()));

/** Every request of a subject's life, through each change that the contract knows of. */
async function requestsOf(subject: Subject): Promise<Sent[]> {
  const service = await startEmulator({ clock: "manual", cloud: subject.cloud, metastore: subject.needsMetastore });
  const sent: Sent[] = [];
  const { changes, removable, zeros } = subject;
  try {
    for (const patch of [{}, ..._.map(_.compact([...changes, removable, zeros]), "args")]) {
      service.reset();
      // The log does not hold a multipart form.
      const before = ({ method, path, bytes }) => {
        const names = [...bytes.toString().matchAll(/form-data; name="(.+?)"/g)].map(([, name]) => [name, ""]);
        sent.push({ method, path, body: Object.fromEntries(names) });
      };
      service.inject({ path: "/api/2.0/workspace/import", times: Infinity, fault: { before } });
      const trial = new Trial(subject, service);
      const start = patch === zeros?.args ? (zeros.from ?? patch) : {};
      sent.push(...(await trial.stack.up(trial.program(start))).requests);
      sent.push(...(await trial.stack.up(trial.program(patch), { refresh: true })).requests);
      if (patch === removable?.args) sent.push(...(await trial.stack.up(trial.program())).requests);
      sent.push(...(await trial.stack.destroy()).requests);
    }
  } finally {
    await service.close();
  }
  // Sign-in follows OAuth, and no client's model.
  return sent.filter(({ path }) => !/^\/(oidc|entra|\.well-known)\//.test(path));
}

test("every route and field name that the library can send is in a vendor's client, or has its reason", async () => {
  const sent = PASSED_ON.flatMap(declarable);
  for (const subject of await allSubjects()) sent.push(...(await requestsOf(subject)));

  const unknown = _.uniq(sent.flatMap((request) => models.unknownIn(request)));

  expect(unknown.sort()).toEqual(Object.values(EXCEPTIONS).flat().sort());
});

test.each([
  [
    "compute.AutoScale.most_workers",
    "POST /api/2.2/jobs/create",
    { tasks: [{ new_cluster: { autoscale: { most_workers: 1 }, spark_conf: { any: "key" } } }] },
  ],
  ["POST /api/2.1/clusters/grow", "POST /api/2.1/clusters/grow", {}],
  ["spot.Tag.key", "PUT /aws/ec2/group/g", { group: { compute: { launchSpecification: { tags: [{ key: "a" }] } } } }],
  [
    "azure.workspace.properties.parameters.noPublicIp",
    "PUT /subscriptions/s/workspaces/w",
    { properties: { parameters: { noPublicIp: { value: true } } } },
  ],
])("the check finds %s", (name, call, body) => {
  const [method, path] = call.split(" ");
  expect(models.unknownIn({ method, path, body })).toEqual([name]);
});
