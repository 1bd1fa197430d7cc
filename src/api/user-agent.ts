import { createRequire } from "node:module";

const { name, version } = createRequire(__filename)("../../package.json") as { name: string; version: string };

export const USER_AGENT = `${name}/${version} node/${process.versions.node} os/${process.platform}`;
