// The real undici. Node's fetch drops the code of an error that comes from jest's sandbox, and the transport would then
// not see that a connection broke off.
module.exports = require("../outside-sandbox")("undici");
