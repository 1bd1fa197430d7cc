import { DirectStack, emulated } from "../../direct/index.js";
import { deployed } from "../access/setting.js";
import { allow, DEPLOYER, held, many, on, saying, sorted, story } from "./setting.js";

const service = emulated();
const ci = allow("ci", DEPLOYER);
const now = () => held(service.ipLists);

describe("the limit of 1,000 values", () => {
  test("lets a large list be renamed", async () => {
    const large = (label: string) => allow(label, DEPLOYER, ...many(700));
    const stack = await deployed(service, on(large("old")));
    expect(story(await stack.up(on(large("new"))))).toEqual(["edit"]);
    expect(now().lists).toEqual(sorted([large("new")]));
  });

  test("leaves no room to switch on when it is reached, which preview says", async () => {
    const filled = (count: number) => on(ci, allow("many", ...many(count - 1)));
    const stack = new DirectStack(service);
    expect((await stack.preview(filled(1000))).warnings).toEqual(saying(/room for 2 more/));
    expect((await stack.failing.up(filled(1000))).errors).toEqual(saying(/has no room.*make room/));
    expect(now()).toEqual({ isOn: false, lists: [] });
    await stack.up(filled(998));
    expect((await stack.up(filled(1000))).warnings).toEqual([]);
  });
});
