name: azure-workspace
description: A workspace on Azure with its people, a cluster and grants
runtime: nodejs
main: index.ts
