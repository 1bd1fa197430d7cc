name: bench
description: The programs of the benchmark. Config picks one, and says how large it is
runtime:
  name: nodejs
  options:
    typescript: false
main: index.js
