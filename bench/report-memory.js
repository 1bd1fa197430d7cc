// Loaded into every Node.js process that the engine starts. A provider is killed in the end, so it reports as it goes.
// It samples, since on Linux the system's own peak begins at the size of the engine that started the process.
const { appendFileSync } = require("node:fs");

if (/pulumi-resource-pulumi-nodejs|dynamic-provider/.test(process.argv[1] ?? "")) {
  let peak = 0;
  setInterval(() => {
    const size = process.memoryUsage.rss();
    if (size > peak) appendFileSync(process.env.BENCH_MEMORY_FILE, `${(peak = size)}\n`);
  }, 20).unref();
}
