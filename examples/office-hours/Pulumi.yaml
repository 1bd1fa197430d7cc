name: office-hours
description: An Elastigroup that runs in office hours, and scales to zero outside them
runtime: nodejs
main: index.ts
