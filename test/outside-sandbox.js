const outside = require("node:vm").runInThisContext("process");

/** Loads a package with Node's own loader, outside jest's sandbox, and so only once for all the files of a worker. */
module.exports = outside.getBuiltinModule("module").createRequire(__filename);
