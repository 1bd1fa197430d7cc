import { expect } from "expect";

// The contract is written for jest, which makes this a global.
Object.assign(globalThis, { expect });
