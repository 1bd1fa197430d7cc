// The real undici, loaded outside jest's sandbox. Node's fetch drops the code of an error that comes from another
// realm, and the transport would then not see that a connection broke off.
const outside = require("node:vm").runInThisContext("process");

module.exports = outside.getBuiltinModule("module").createRequire(__filename)("undici");
