# On by default. Local only, and it never approves a call.
packs:
  - git
  - databases
  - containers
  - kubernetes
  - infrastructure
  - registries
rules: []
