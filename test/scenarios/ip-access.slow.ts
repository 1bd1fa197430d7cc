import * as pulumi from "@pulumi/pulumi";
import { IpAccess } from "../../src/index.js";
import { emulated } from "../direct/index.js";
import { newStack } from "../engine/index.js";
import { allow, DEPLOYER, held, OFFICE, sorted } from "../providers/ip-access/setting.js";

const service = emulated({ clock: "real", switches: { ipGuardSleepsWhileOff: true } });

test("the deployer's list comes last, cannot be dropped, and is destroyed, and the deployer is never shut out", async () => {
  const [office, ci] = [allow("office", OFFICE), allow("ci", DEPLOYER)];
  const program =
    (...lists: object[]) =>
    () =>
      void new IpAccess("company", { enabled: true, lists });
  const both = program({ ...office, ipAddresses: [pulumi.secret(OFFICE)] }, ci);
  const stack = await newStack(service);

  await stack.up(both);
  await stack.expectQuiet(both);

  const { errors } = await stack.failing.up(program(office));
  expect(errors.join()).toContain('removing the list "ci" would shut out');
  expect(held(service.ipLists)).toEqual({ isOn: true, lists: sorted([office, ci]) });

  await stack.destroy();
  expect(held(service.ipLists)).toEqual({ isOn: false, lists: [] });
});
