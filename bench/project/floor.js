// What the engine costs by itself: the same resources and inputs, with a provider that does nothing.
const { randomUUID } = require("node:crypto");
const { isDeepStrictEqual } = require("node:util");
const pulumi = require("@pulumi/pulumi");

const LOADER = `exports.handler=()=>require("module").createRequire(process.cwd()+"/")("./floor").provider`;

exports.Cluster = class extends pulumi.CustomResource {
  constructor(name, args) {
    super("pulumi-nodejs:dynamic/plumbline:Cluster", name, { ...args, __provider: LOADER });
  }
};

exports.provider = {
  diff: async (_id, olds, news) => ({ changes: !isDeepStrictEqual(olds, news) }),
  create: async (outs) => ({ id: randomUUID(), outs }),
  read: async (id, props) => ({ id, props }),
  update: async (_id, _olds, outs) => ({ outs }),
};
