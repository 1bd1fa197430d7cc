name: aws-workspace
description: A hardened workspace on AWS, with its people, clusters and a service principal for CI
runtime: nodejs
main: index.ts
