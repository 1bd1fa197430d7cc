const { runInThisContext } = require("node:vm");

// Tests run in a realm of their own. Node's `fetch` would not take its errors for errors, and would drop their codes.
Object.setPrototypeOf(Error.prototype, runInThisContext("Error.prototype"));
