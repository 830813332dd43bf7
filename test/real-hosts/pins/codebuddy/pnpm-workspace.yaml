# The tests run without CodeBuddy's sandbox.
ignoredOptionalDependencies:
  - "@tencent-ai/sandbox-cli-*"
