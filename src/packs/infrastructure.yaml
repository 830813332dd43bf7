description: Stops destroying, applying unreviewed and editing state in Terraform and its kin.
rules:
  - id: infrastructure-destroy
    event: PreToolUse
    runs:
      - <terraform>|terraspace destroy|destroy-all !plan|output|workspace
      - terraspace ^down
      - kamal ^remove
      - <terraform> apply -destroy|--destroy|-replace
      - pulumi|cdk|aws-cdk|cdktf|azd ^destroy|down
      - serverless|sls|sst|sam|amplify|chalice|zappa ^remove|delete|undeploy
      - s ^remove -y|--assume-yes
      - copilot ^app|env|svc|job ^delete
      - aws-nuke|cloud-nuke !version
      - ansible text:/\bstate=absent\b/ !--check|-C
    unless: <preview>
    then: ask
    message: This tears down real infrastructure and its data.
    advice: Show the user what would go, as with `terraform plan -destroy`, and let them decide.
    examples:
      hit:
        - terraform -chdir=prod destroy
        - tofu apply -destroy
        - terragrunt run-all destroy
        - pulumi destroy --yes
        - npx cdk destroy --all
        - serverless remove --stage prod
      miss: [terraform plan -destroy -out destroy, terraform destroy -help, pulumi preview, cdk diff]

  - id: infrastructure-unreviewed-apply
    event: PreToolUse
    runs:
      - <terraform>|cdktf apply|deploy -auto-approve|--auto-approve
      - pulumi ^up|update -y|--yes|-f|--skip-preview
    unless: <preview>
    then: ask
    message: This applies changes that nobody has reviewed, and they may replace or delete resources.
    advice: Run `terraform plan -out tfplan` or `pulumi preview`, and show the user.
    examples:
      hit: [terraform apply -auto-approve, pulumi up --yes]
      miss: [terraform apply tfplan, terraform plan]

  - id: infrastructure-state
    event: PreToolUse
    runs:
      - <terraform> ^state ^rm|push|mv|replace-provider
      - <terraform> ^force-unlock|taint
      - <terraform> ^workspace ^delete
      - pulumi ^stack|state ^rm|delete|unprotect
    unless: <preview>
    then: ask
    message: Editing state by hand can orphan or recreate resources.
    advice: Describe the change in the configuration instead, and check it with `terraform plan`.
    examples:
      hit: [terraform state rm aws_db_instance.main, terraform force-unlock 42, pulumi stack rm prod --force]
      miss: [terraform state list, terraform state rm -dry-run aws_db_instance.main, pulumi stack ls]
