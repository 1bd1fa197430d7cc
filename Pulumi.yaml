name: quickstart
description: A cluster under a policy, with a library
runtime: nodejs
main: examples/quickstart/index.ts
