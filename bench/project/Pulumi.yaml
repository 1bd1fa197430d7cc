name: bench
description: So many clusters with one library each, on this library or on a provider that does nothing
runtime:
  name: nodejs
  options:
    typescript: false
main: index.js
