name: aws-workspace
description: A workspace on AWS with its people, directories, clusters and grants
runtime: nodejs
main: index.ts
