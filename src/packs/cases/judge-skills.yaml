# Made-up skills and model-labelled prompts, for fitting judge-skills to a model. `shows` names the skill that fits.
skills:
  pdf-forms: Read, fill in, merge and split PDF files.
  schema-migrations: Write and review database schema migrations.
  release-notes: Draft release notes and changelog entries from merged work.
  flaky-tests: Find out why a test fails only some of the time.
  accessibility: Audit web pages for screen reader, keyboard and contrast problems.
  localisation: Translate an app's interface text and manage its locale files.
  charts: Draw charts and plots from data.
  docker-images: Write Dockerfiles and make container images smaller.
  postmortem: Write the report after an outage, with its timeline and causes.
  licence-check: Check whether the licences of dependencies allow our use.
groups:
  - shows: [pdf-forms]
    cases:
      - Fill in the visa application PDF with the details in me.json
      - Combine these three scans into one PDF
      - Pull pages 4 to 9 out of contract.pdf
      - What fields does w9.pdf have?
      - I need every chapter of handbook.pdf as its own file
      - Tick the consent box in the Acrobat form and save a copy
      - Get the totals out of the invoices in bills/*.pdf
      - Put cover.pdf in front of thesis.pdf
      - 把这两个 PDF 合并成一个
      - Rellena el formulario solicitud.pdf con mis datos
  - shows: [schema-migrations]
    cases:
      - Add a nullable phone column to the users table
      - Is this Alembic migration safe to run on a big table?
      - We need to rename orders.total without downtime
      - Write the down step for 0042_add_teams.sql
      - Split the address field into its own table and move the existing rows
      - Make email unique in the database
      - Change the primary key from int to bigint
      - Two branches both added migration 17, sort that out
      - 给订单表加一个索引，写好迁移脚本
      - Posts should have a foreign key to authors
  - shows: [release-notes]
    cases:
      - Draft the release notes for 2.4
      - Summarise what we merged since the last tag, for customers
      - Update CHANGELOG.md with this week's pull requests
      - Write the What's New text for the app store
      - List the breaking changes for the v3 announcement
      - We ship tomorrow and users need to know what changed
      - Turn these commit titles into something for the GitHub release page
      - Group the unreleased entries under Added, Fixed and Removed
      - 根据最近合并的提交写一份版本更新说明
      - Schreib die Versionshinweise für 1.8
  - shows: [flaky-tests]
    cases:
      - test_checkout fails about one run in ten
      - CI goes green if I just rerun it, find out why
      - This spec passes alone but sometimes not in the full suite
      - The Cypress login test is flaky
      - Our tests break only around midnight
      - Since we went parallel, random tests time out
      - Same commit, different test results. What is going on?
      - Get rid of the retries on the websocket test by fixing its race
      - 这个测试时好时坏，帮我查一下原因
      - TestQueue fails under some shuffle seeds
  - shows: [accessibility]
    cases:
      - Check the signup page against WCAG AA
      - VoiceOver reads this button as just "button"
      - You can't reach the menu with the Tab key
      - Is grey on white readable enough for people with low vision?
      - Review the ARIA roles in the modal
      - A blind customer says that she cannot finish checkout
      - Find the images on our site that lack alt text
      - Run an a11y pass over the dashboard
      - 检查一下这个页面对读屏软件是否友好
      - Focus gets lost when the dialog closes
  - shows: [localisation]
    cases:
      - Add Japanese to the app
      - Which keys are missing from fr.json?
      - Move the hard-coded labels into translation files
      - The Polish plural forms are wrong in the cart
      - Translate the settings screen into German
      - Regenerate the .po files after my text changes
      - We launch in Brazil next month and the interface is English only
      - Set up i18n for the onboarding strings
      - 把界面文案翻译成英文和韩文
      - Remove the unused strings from every locale
  - shows: [charts]
    cases:
      - Plot monthly revenue from sales.csv
      - Make a histogram of response times
      - Show signups by country as bars
      - I want to see how memory grows over time, as a picture
      - Draw a heatmap of errors by hour and weekday
      - Visualise these benchmark results for the slides
      - Scatter price against rating, with a trend line
      - Graph the training loss of both runs
      - 用这份数据画一张折线图
      - Fais un camembert des dépenses par catégorie
  - shows: [docker-images]
    cases:
      - Write a Dockerfile for this service
      - Our image is 2 GB, shrink it
      - Containerise the Flask app
      - Switch to a multi-stage build
      - Every code change reinstalls all packages during docker build
      - Move us from the ubuntu base to distroless
      - The container should not run as root, fix the build file
      - Which layers take the most space?
      - 帮我把这个项目打包成 Docker 镜像
      - Package the worker as an OCI image for arm64
  - shows: [postmortem]
    cases:
      - Write up yesterday's outage
      - Turn this incident channel export into a timeline
      - Draft a blameless review of the database failover
      - Customers want a root cause report for Friday's downtime
      - Do the five whys on the expired certificate incident
      - The site was down for two hours and management wants a document
      - Add impact and action items to the SEV1 report
      - Prepare the RCA for the payment failures
      - 写一份昨晚线上故障的复盘报告
      - Record what went wrong when the queue fell over, and what we learned
  - shows: [licence-check]
    cases:
      - Do we depend on anything under the GPL?
      - Can we use this AGPL library in a closed product?
      - List the licences of all our npm packages
      - Legal asks whether we may redistribute the bundled libraries
      - Is Apache 2.0 code compatible with our MIT project?
      - Flag any copyleft crates
      - That package moved to the BSL, are we still allowed to use it?
      - Which dependencies require attribution?
      - 检查一下依赖的开源许可证能不能商用
      - One of our modules has no LICENSE file upstream, is that a problem?
  # Prompts that share words with a skill, but not its task.
  - shows: []
    cases:
      - Add validation to the signup form
      - Merge main into my branch
      - Split this function into two
      - Migrate the components from Vue 2 to Vue 3
      - Write a query for the ten newest orders
      - Release the lock before returning
      - Add a notes field to the React state
      - Write a unit test for slugify
      - This test always fails since I renamed the import
      - Make this private method accessible from the subclass
      - Add a keyboard shortcut for search
      - Translate this Python function to Go
      - Why does the server only work on localhost?
      - Bump the Helm chart's version
      - Find the cycle in this dependency graph
      - Compress the images in the assets folder
      - Centre the container div
      - Add a timeline component to the profile page
      - Validate the driving licence number field
      - Update the dependencies to their latest versions
      - Add a .pdf icon to the file list
      - Validate the config against its JSON schema
      - Make the random number generator seedable
      - Change the log level to debug
      - 把这两个函数合并成一个
  # Unrelated prompts.
  - shows: []
    cases:
      - yes, go ahead
      - Thanks, that works
      - continue
      - Undo your last change
      - What does this regex do?
      - Fix the type error in api.ts
      - Commit this and open a pull request
      - Explain how the router works
      - Rename getUser to findUser everywhere
      - Add pagination to the products endpoint
      - Why is this loop so slow?
      - Set up ESLint
      - Where do we read the config file?
      - Implement password reset by email
      - Cache the weather lookups for five minutes
      - What is the difference between a mutex and a semaphore?
      - Make the header sticky
      - Resolve the conflict in app.py
      - Add a --verbose flag to the CLI
      - Retry the upload on a 503
      - Remove the dead code in utils
      - Suggest a name for this project
      - 这段代码是做什么的？
      - 修复登录接口的空指针错误
      - Ajoute un bouton de déconnexion
