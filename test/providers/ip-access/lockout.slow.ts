import { emulated } from "../../direct/index.js";
import { expectNoLockout } from "./lockout.js";

const service = emulated();

test("no lists, order, change or failure shuts out the deployer", () => expectNoLockout(service, 1, 200), 300_000);
