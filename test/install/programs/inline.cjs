const { LocalWorkspace } = require("@pulumi/pulumi/automation");

async function deploy() {
  const program = async () => require("./index.cjs");
  const stack = await LocalWorkspace.createStack({ projectName: "inline", stackName: "test", program });
  const { outputs } = await stack.up();
  console.log(outputs.clusterId.value);
}

deploy();
