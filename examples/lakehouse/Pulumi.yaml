name: lakehouse
description: Catalogs for two environments, with their storage, schemas, volume and grants
runtime: nodejs
main: index.ts
