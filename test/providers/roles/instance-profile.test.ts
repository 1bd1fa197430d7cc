import _ from "lodash";
import { DirectStack, emulated, type Program } from "../../direct/index.js";
import { ADA } from "../access/levels.js";
import { deployed, one } from "../access/setting.js";
import { profileArn, roleArn } from "./setting.js";

const service = emulated();
const ETL = profileArn("etl");
const profile = (more = {}) => one("InstanceProfile", "etl", { instanceProfileArn: ETL, ...more });

test("a role that IAM has not spread yet is waited for", async () => {
  service.switches.newProfilesFailValidation = true;
  const { requests } = await new DirectStack(service).up(profile());
  expect(_.map(_.filter(requests, "write"), "status")).toEqual([400, 200]);
});

test("a validation that keeps failing names both ways out, and skipValidation is one", async () => {
  service.failInstanceProfile(ETL);
  const stack = new DirectStack(service);
  expect((await stack.failing.up(profile())).errors.join()).toMatch(/not authorized.*iam:PassRole.*skipValidation/);
  expect(stack.state).toEqual([]);
  await stack.up(profile({ skipValidation: true }));
  expect(service.instanceProfiles.get("etl").id).toBe(ETL);
});

test("the roles that a replacement takes with it are put back", async () => {
  const team = service.addGroup("team");
  const program =
    (more = {}): Program =>
    async (declare) => {
      const { id } = await declare("InstanceProfile", "etl", { instanceProfileArn: ETL, ...more });
      await declare("Roles", "team", { groupId: team.id, roles: [id] });
    };
  const stack = await deployed(service, program());
  const { changes } = await stack.up(program({ isMetaInstanceProfile: true }));
  expect(changes).toEqual({ etl: "replace", team: "update" });
  expect(team.roles).toEqual([ETL]);
});

test("a role that the service keeps after its removal is told of", async () => {
  service.switches.profileEditKeepsRole = true;
  const stack = await deployed(service, profile({ iamRoleArn: roleArn("etl") }));
  expect((await stack.up(profile())).warnings).toEqual([expect.stringContaining("still has iamRoleArn")]);
});

test("a profile that is hidden from one who is no admin does not count as gone", async () => {
  const stack = await deployed(service, profile());
  service.addUser(ADA);
  expect((await stack.failing.refresh({ env: service.signInAs(ADA) })).errors.join()).toContain("Deploy as an admin");
  service.instanceProfiles.get("etl").delete();
  expect((await stack.refresh()).changes).toEqual({ etl: "delete" });
});

test("preview refuses a role's ARN in place of the profile's", async () => {
  const { errors } = await new DirectStack(service).failing.preview(profile({ instanceProfileArn: roleArn("etl") }));
  expect(errors.join()).toContain("instanceProfileArn must be the ARN of an instance profile and not of its role");
});
