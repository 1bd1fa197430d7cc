name: nightly-etl
description: A scheduled job with its notebooks, policy, pool, secret and grants
runtime: nodejs
main: index.ts
