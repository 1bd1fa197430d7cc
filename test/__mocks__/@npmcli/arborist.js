// The real package. The Pulumi SDK imports it, and loading it anew for each test file takes a quarter of a second.
module.exports = require("../../outside-sandbox")("@npmcli/arborist");
