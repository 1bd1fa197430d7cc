// The real compiler. The Pulumi SDK imports it, and loading it anew for each test file takes a third of a second.
module.exports = require("../outside-sandbox")("typescript");
