// What the engine costs by itself: the same resources and inputs, with a provider that does nothing.
const { randomUUID } = require("node:crypto");
const { isDeepStrictEqual } = require("node:util");
const pulumi = require("@pulumi/pulumi");

const LOADER = `exports.handler=()=>require("module").createRequire(process.cwd()+"/")("./floor").provider`;

exports.Cluster = class extends pulumi.CustomResource {
  constructor(name, args) {
    // The library spares a program the stack traces that the SDK formats for each output, so the floor does too.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super("pulumi-nodejs:dynamic/plumbline:Cluster", name, { ...args, __provider: LOADER });
    Error.stackTraceLimit = stackTraceLimit;
  }
};

exports.provider = {
  diff: async (_id, olds, news) => ({ changes: !isDeepStrictEqual(olds, news) }),
  create: async (outs) => ({ id: randomUUID(), outs }),
  read: async (id, props) => ({ id, props }),
  update: async (_id, _olds, outs) => ({ outs }),
};
