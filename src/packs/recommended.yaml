# On by default. Local only, and it never approves a call.
packs:
  - files
  - self-protection
  - system
  - secrets
  - remote-code
  - git
  - databases
  - containers
  - kubernetes
  - infrastructure
  - cloud
  - registries
  - services
rules: []
