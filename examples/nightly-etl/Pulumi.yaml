name: nightly-etl
description: A folder of code, a pipeline that a job runs, a warehouse and a dashboard
runtime: nodejs
main: index.ts
