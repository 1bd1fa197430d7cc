name: analytics
description: What a team keeps in the workspace that the platform stack makes
runtime: nodejs
main: index.ts
