import * as pulumi from "@pulumi/pulumi";
import { Group, Library, Permissions, type PermissionsArgs } from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";
import { cluster, pypi } from "../compute/setting.js";

const service = emulated({ clock: "real" });

test("a library that leaves a cluster's list stays installed for the Library that also declares it", async () => {
  // State holds the name encrypted, and it must be known there all the same.
  const program = (libraries: object[]) => () => {
    const etl = cluster("etl", { libraries });
    etl.id.apply(() => void new Library("polars", { cluster: etl, pypi: { package: pulumi.secret("polars") } }));
  };
  const stack = await newStack(service);
  await stack.up(program([pypi("polars")]));

  expect((await stack.up(program([]))).writes).toEqual([]);
  expect(service.cluster("etl").libraries).toEqual(["polars"]);
});

describe("token use", () => {
  const tokenUse = (name: string, groups: pulumi.Input<string>[], options?: pulumi.CustomResourceOptions) => {
    const accessControls = groups.map((groupName) => ({ groupName, permissionLevel: "CAN_USE" }));
    return new Permissions(name, { authorization: "tokens", accessControls } as PermissionsArgs, options);
  };
  /** A group whose one member gets a token as soon as the group may use them. */
  const team = (name: string) => {
    const user = service.addUser(`${name}@example.com`);
    service.addGroup(name).addMembers(user);
    return () => service.addPersonalToken(name, user.name);
  };
  const tokens = () => service.personalTokens().map(({ name }) => name);

  test("is never revoked as it moves to a resource that the engine reaches later, and else is revoked last", async () => {
    const logins = ["data", "ops", "old"].map(team);
    const stack = await newStack(service);
    await stack.up(() => void tokenUse("first", ["data", "ops", "old"]));
    logins.forEach((logIn) => logIn());

    const moved = () => {
      const first = tokenUse("first", []);
      // One name is not known until the first is done, and the other resource is not even made until then.
      tokenUse("second", [first.id.apply(() => "data")]);
      first.id.apply(() => void tokenUse("third", ["ops"]));
    };
    await stack.up(moved);

    expect(tokens()).toEqual(["data", "ops"]);
    expect(service.grantsOn("authorization", "tokens").levels).not.toHaveProperty("old");
    await stack.expectQuiet(moved);
  });

  test.each([{}, { protect: true }])("stays under --target for a resource that is left out (%j)", async (options) => {
    const logins = ["data", "old"].map(team);
    const stack = await newStack(service);
    await stack.up(() => void tokenUse("first", ["data", "old"], options));
    logins.forEach((logIn) => logIn());
    const moved = () => void tokenUse("second", ["data"], { dependsOn: tokenUse("first", [], options) });

    await stack.up(moved, { target: "first" });

    expect(tokens()).toEqual(["data"]);
  });

  test("is revoked by the next deploy if an inherited retainOnDelete skips the delete", async () => {
    team("old");
    const program = (groups: string[]) => () => {
      const parent = new pulumi.ComponentResource("test:index:Team", "team", {}, { retainOnDelete: true });
      tokenUse("first", groups, { parent });
    };
    const stack = await newStack(service);
    await stack.up(program(["old"]));

    await stack.up(program([]));
    await stack.up(program([]));

    expect(service.grantsOn("authorization", "tokens").levels).not.toHaveProperty("old");
  });

  test("stays while a resource that depends on a failure may declare it", async () => {
    const logIn = team("data");
    const stack = await newStack(service);
    await stack.up(() => void tokenUse("first", ["data"]));
    logIn();
    const moved = () => {
      tokenUse("first", []);
      tokenUse("second", [new Group("team", { displayName: "data", ifExists: "adopt" }).displayName]);
    };

    service.inject({ method: "GET", path: /Groups/, times: Infinity, fault: { status: 400 } });
    await stack.failing.up(moved, { args: ["--continue-on-error"] });
    service.clearFaults();
    await stack.up(moved);

    expect(tokens()).toEqual(["data"]);
  });
});
