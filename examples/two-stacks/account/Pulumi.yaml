name: platform
description: A workspace on AWS, and the account's people who may enter it
runtime: nodejs
main: index.ts
