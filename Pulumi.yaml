name: quickstart
description: A cluster under a policy, with a library, and a catalog
runtime: nodejs
main: examples/quickstart/index.ts
