import _ from "lodash";
import { addRobot, allowUse, madeUpArn, readRules, ruleSetName } from "../subjects/roles.js";
import { type Bench, cannotTell, isRefused, listIn, type Probes } from "./probe.js";

const newRobot = (bench: Bench) => addRobot(bench.workspace, bench.unique());

export const roleProbes: Probes = {
  async ruleSetsStartEmpty(bench) {
    const { workspace } = bench;
    const name = await ruleSetName(workspace, (await newRobot(bench)).applicationId);
    return !_.some((await readRules(workspace, name)).grant_rules, { role: "roles/servicePrincipal.manager" });
  },
  async ruleSetReadsLag(bench) {
    const { workspace } = bench;
    const { applicationId } = await newRobot(bench);
    const name = await ruleSetName(workspace, applicationId);
    const before = await readRules(workspace, name);
    await allowUse(workspace, name, applicationId);
    return _.isEqual((await readRules(workspace, name)).grant_rules, before.grant_rules);
  },
  async principalSecretsLimited(bench) {
    const { secrets } = await newRobot(bench);
    const add = () => bench.workspace.post(secrets, { lifetime: "3600s" });
    for (let made = 0; made < 5; made++) await add();
    return isRefused(add());
  },
  async profileEditKeepsRole(bench) {
    const { workspace, offerings } = bench;
    if (offerings.cloud !== "aws") cannotTell("It is of AWS alone.");
    const profile = { instance_profile_arn: madeUpArn("instance-profile", bench.newName()) };
    const iam_role_arn = madeUpArn("role", bench.newName());
    await workspace.post("2.0/instance-profiles/add", { ...profile, iam_role_arn, skip_validation: true });
    await workspace.post("2.0/instance-profiles/edit", profile);
    await workspace.settle();
    const listed = listIn(await workspace.get("2.0/instance-profiles/list"), "instance_profiles");
    return _.some(listed, { ...profile, iam_role_arn });
  },
};
