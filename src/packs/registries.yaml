description: Stops publishing and withdrawing packages.
rules:
  - id: registries-withdraw
    event: PreToolUse
    runs:
      - <node-packages> ^unpublish|deprecate
      - <node-packages> ^owner|dist-tag|team|org|token|access ^rm|remove|destroy|revoke
      - cargo|gem ^yank !--undo
      - cargo|gem ^owner -r|--remove
      - nuget ^delete
      - dotnet ^nuget ^delete
      - mix ^hex.retire
      - anaconda ^remove
      - conan ^remove -r|--remote
      - pod ^trunk ^delete|deprecate
      - crane|gcrane|skopeo|oras|regctl|jf|jfrog delete|del|rm
    unless: <preview>
    then: ask
    message: This withdraws a published package or its access, which breaks those who depend on it.
    advice: Prepare a fixed version instead, as with `npm version patch`.
    examples:
      hit:
        - npm unpublish shop@1.0.0
        - npm owner rm ana shop
        - cargo yank --version 1.0.0
        - gem yank shop -v 1.0.0
        - "skopeo delete docker://registry.example.com/shop:1"
      miss: [npm uninstall shop, npm owner ls shop, cargo yank --undo --version 1.0.0, crane ls shop]

  - id: registries-publish
    event: PreToolUse
    runs:
      - <node-packages>|bun|lerna|changeset|cargo|poetry|uv|hatch|flit|pdm|deno|jsr|vsce|ovsx ^publish
      - yarn ^npm ^publish
      - twine ^upload
      - goreleaser ^release !--snapshot|--skip
      - semantic-release|release-it !-d|--version
      - gem|nuget ^push
      - dotnet ^nuget ^push
      - dart|flutter ^pub ^publish !-n
      - mix ^hex.publish
      - pod ^trunk ^push
      - mvn|mvnw deploy|release:perform
      - gradle|gradlew publish
    unless: [<preview>, '* text:/^testpypi$|\/\/(localhost|127\.0\.0\.1|test\.pypi\.org)[:\/]/']
    then: ask
    message: A published version cannot be replaced or taken back.
    advice: Check it with `npm publish --dry-run` or its like, and let the user confirm the release.
    examples:
      hit:
        [npm publish --access public, pnpm -r publish, cargo publish, twine upload dist/shop.whl, gem push shop-1.0.gem]
      miss:
        - npm publish --dry-run
        - npm pack
        - npm run publish:docs
        - twine upload -r testpypi dist/shop.whl
        - ./gradlew publishToMavenLocal
