// Prints the packages that the library's own files load when every name is imported.
const { dirname } = require("node:path");

Object.values(require("pulumi-plumbline"));

const root = dirname(require.resolve("pulumi-plumbline"));
const names = Object.values(require.cache)
  .filter(({ filename }) => filename.startsWith(root))
  .flatMap(({ children }) => children)
  .map(({ filename }) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(filename.replaceAll("\\", "/"))[1]);
console.log(JSON.stringify([...new Set(names)].sort()));
