// Loaded into every Node.js process that the engine starts. The provider is killed in the end, so it reports as it goes.
const { writeFileSync } = require("node:fs");

if (/pulumi-resource-pulumi-nodejs|dynamic-provider/.test(process.argv[1] ?? "")) {
  const report = () =>
    writeFileSync(process.env.BENCH_MEMORY_FILE, String(process.resourceUsage().maxRSS), { flag: "r+" });
  setInterval(report, 50).unref();
}
