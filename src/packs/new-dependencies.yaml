# The user chooses which packages come in. Installing those that a manifest or a lock file lists is free.
rules:
  - id: dependency-added
    event: PreToolUse
    when: call.dependencies
    then: ask
    message: "This brings in a new dependency: {{call.dependencies}}."
    advice: Use what the project has, unless the user agrees to it.
    examples:
      hit:
        - npm i -D left-pad
        - pnpm --filter web add zod
        - uv pip install left-pad
        - python3 -m pip install requests==2.32.0
        - cargo add serde --features derive
        - go get golang.org/x/sync@latest
        - echo flask >> requirements.txt
      miss:
        - npm ci
        - pnpm install --filter web
        - pip install -r requirements.txt -e .
        - go get ./...
        - echo '# pinned' >> requirements.txt
