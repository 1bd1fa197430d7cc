import { DirectStack, emulated, type Program, type ResourceOptions } from "../../direct/index.js";
import { GROUP, monday } from "./groups.js";

export const workers =
  (args: object = {}, options?: ResourceOptions): Program =>
  (declare) =>
    declare("Elastigroup", "workers", { ...GROUP, ...args }, options);

/** The `group` of each write. */
export const sent = ({ requests }) => requests.filter(({ write }) => write).map(({ body }) => body?.group ?? body);

/** An emulator on a Monday at noon, and a way to deploy a group to it. */
export function spotSetting() {
  const service = emulated();
  beforeEach(() => service.clock.set(monday("12:00")));
  async function deployed(args: object = {}, settings = {}) {
    const stack = new DirectStack(service, settings);
    const result = await stack.up(workers(args));
    service.clock.advance(1000);
    return { stack, result, group: service.elastigroup("workers") };
  }
  return { service, deployed };
}
