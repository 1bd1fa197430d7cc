import _ from "lodash";
import { isMissing, workspaceClient } from "../../../src/api/databricks.js";
import { AddressBlocked, ServiceError } from "../../../src/api/errors.js";
import { Runtime } from "../../../src/api/runtime.js";
import { DirectStack, emulated } from "../../direct/index.js";
import { add, allow, DEPLOYER, PLACES, STRANGER } from "./setting.js";

const service = emulated();
const BLOCKED = /203\.0\.113\.7 is blocked .* IP access lists keep this machine out.* Run from an address/;

test.each([false, true])(
  "a blocked call is sent once, and is no error that a caller could misread (code as text: %s)",
  async (isText) => {
    service.switches.blockedCodeIsText = isText;
    add(service.ipLists, allow("theirs", STRANGER));
    service.ipLists.setSwitch(true);
    const http = workspaceClient(new Runtime({ env: { ...service.env, ...service.accountEnv } }), {
      host: service.url,
    });

    const error = await http.send({ method: "GET", path: "/api/2.0/token/list" }).catch(_.identity);

    expect([error instanceof AddressBlocked, error instanceof ServiceError, isMissing(error)]).toEqual([
      true,
      false,
      false,
    ]);
    expect(_.filter(service.requests, { status: 403 })).toHaveLength(1);
  },
);

test.each(PLACES)(
  "a deployer whom the $level shuts out is told so, and loses nothing from state",
  async ({ env, at, listsOf }) => {
    const stack = new DirectStack(service, { env: env(service) });
    await stack.up(async (declare) => {
      await declare("Group", "analysts", at(service));
      await declare("IpAccess", "company", { ...at(service), enabled: true, lists: [allow("ci", DEPLOYER)] });
    });
    listsOf(service)
      .get("ci")
      .edit({ ip_addresses: [STRANGER] });

    for (const { errors } of [await stack.failing.refresh(), await stack.failing.destroy()])
      expect(errors[0]).toMatch(BLOCKED);
    expect(stack.state).toHaveLength(2);
  },
);
