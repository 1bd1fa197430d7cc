// Deploys the project with refresh as an inline program of the Automation API, and prints the seconds that it took.
const { parseArgs } = require("node:util");
const { LocalWorkspace } = require("@pulumi/pulumi/automation");

const { values } = parseArgs({
  options: { stack: { type: "string" }, cwd: { type: "string" }, parallel: { type: "string" } },
});

async function deploy() {
  const stack = await LocalWorkspace.selectStack(
    { projectName: "bench", stackName: values.stack, program: async () => void require("./index") },
    { workDir: values.cwd, projectSettings: { name: "bench", runtime: "nodejs", main: __dirname } },
  );
  // `up` goes on to run the CLI three more times, for the outputs and the history. That would flatter a ratio.
  const start = performance.now();
  let end = start;
  await stack.up({ refresh: true, parallel: Number(values.parallel), onOutput: () => (end = performance.now()) });
  console.log((end - start) / 1000);
}

deploy().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
