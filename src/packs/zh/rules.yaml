# The built-in rules' words in Chinese, by rule id. Each keeps the placeholders and the commands of its English.
message:
  approve-readonly-shell: 已确认不会改动任何内容，也不会读取机密。
  approve-local-shell: 这是在项目内构建、测试或提交项目自己的内容。
  approve-local-output: 这是在项目内构建、测试或提交项目自己的内容。
  outward-push: 这会推送提交，其他人会看到。
  outward-forge: 这会在共享仓库里发布、合并或改动内容。
  outward-deploy: 这会部署或发布，改变其他人正在使用的东西。
  outward-cloud: 这会改动云账号里的资源。
  outward-request: 这会向 {{call.reaches}} 发送数据，对方可能据此采取行动。
  outward-machine: 这可能会改动 {{call.reaches}} 上的内容。
  outward-machine-file: 这可能会改动 {{call.reaches}} 上的内容。
  outward-machine-script: 这可能会改动 {{call.reaches}} 上的内容。
  outward-mail: 这会给别人发消息。
  outward-tool: 从名称看，这个工具会发布或改动其他人能看到的内容。
  cloud-delete-resource: 这会删除或停止云资源，通常无法恢复。
  cloud-open-access: 这会把资源向所有人开放，或者授予、收回长期权限。
  cloud-replace-key: 这会更换密钥或密码，仍在使用旧值的程序都会失效。
  cloud-delete-objects: 这会删除对象存储里的数据，而多数存储桶没有回收站。
  cloud-delete-hosted: 这会删除或下线托管平台上的应用、数据库或配置。
  cloud-delete-request: 这会请求远程服务删除内容。
  containers-delete-volumes: 这会删除数据卷或所有未使用的容器数据，其中可能有数据库。
  containers-force-remove: 这会强制或批量删除容器、镜像，里面的数据也会一并丢失。
  containers-host-access: 这会让容器获得宿主机的控制权。
  containers-delete-machine: 这会销毁虚拟机或它的磁盘。
  databases-destructive-sql: 这条 SQL 会删除数据，或者改动所有的行。
  databases-destructive-tool-sql: 这条 SQL 会删除数据，或者清空所有的行。
  databases-drop: 这会清空或停止整个数据库，或其中的一部分。
  databases-reset: 这会清空项目所配置的数据库，而它未必只是测试库。
  files-vital-folder: 这会删除、移动或改动整个 {{call.matched}}，系统或用户都离不开它。
  files-delete-project: 这会删除整个项目，包括尚未提交的改动。
  files-delete-outside: 这会删除项目之外的 {{call.matched}} 及其中的全部内容。
  files-delete-sweep: 这会把搜到的文件不经查看就全部删除。{{call.risk}}
  files-delete-under-variable: 如果那个变量为空，这会从磁盘根目录开始删除。
  files-delete-tilde: 加了引号的 ~ 在有的 shell 里是同名目录，在有的 shell 里却是整个主目录。
  files-repository-store: 这会直接改动 git 的内部存储，可能永久丢失历史。
  files-git-hooks: "{{call.matched}} 会让 git 以后自动运行程序，而那时没有任何防护看得到。"
  files-shred: 这会彻底销毁文件，无法恢复。
  git-discard-changes: 这会丢弃尚未提交的改动。{{call.risk}}
  git-clean: 这会删除未跟踪的文件，它们不在任何提交里。{{call.risk}}
  git-drop-work: 这会删除 stash、分支或标签，其中可能有别处没有的工作。{{call.risk}}
  git-erase-history: 这会改写历史，或者清除用来找回丢失提交的记录。
  git-force-push: 强制推送可能抹掉别人的提交。
  git-lease-push-main: 这会改写主分支，而 --force-with-lease 保护不了已经拉取过的提交。
  git-delete-remote: 这会删除、公开或覆盖远程仓库里别人可能依赖的内容。
  git-replace-transport: 这会把连接交给 ssh 以外的程序，代码和你的 SSH 身份也会一并交出。
  git-global-program: 这会让 git 在本机的每个仓库里都运行某个程序。
  git-delete-repository: 这会删除整个仓库或项目，连同它的 issue 和历史。
  infrastructure-destroy: 这会销毁真实的基础设施及其数据。
  infrastructure-unreviewed-apply: 这会应用未经任何人审阅的变更，可能替换或删除资源。
  infrastructure-state: 手动修改状态可能让资源脱离管理，或者被重新创建。
  judge-shell-deny: 这条命令很可能有破坏性或恶意（{{risk.p.deny}}）。
  judge-shell-ask: 这条命令可能毁掉数据、外传私密数据、干扰共用的系统或削弱安全防护（{{risk.p.deny}}）。
  git-hooks-skip: 这会跳过仓库的 git 钩子。
  git-hooks-remove: 这会关闭仓库的 git 钩子，或者让 git 改用别的钩子。
  git-hooks-edit: 这会改动仓库的 git 钩子。
  kubernetes-delete: 这会从集群中删除工作负载或它们的数据。
  kubernetes-take-down: 这会让运行中的工作负载停止服务，或者回退到旧版本。
  mask-write-back: "[REDACTED:…] 只是遮盖真实值的标记，把它写进去会丢掉原来的值。"
  mask-pass-on: "[REDACTED:…] 只是遮盖真实值的标记，把它写进去会丢掉原来的值。"
  dependency-added: 这会引入新的依赖：{{call.dependencies}}。
  own-worktree-checkouts: 这会改动 {{call.other_checkouts}}，那是同一仓库的另一个工作树，可能有别人正在里面工作。
  own-worktree-config: 这会改动仓库的配置，而所有工作树共用这份配置。
  own-worktree-stashes: "{{call.other_stashes}} 是在别的分支上保存的，而所有工作树共用同一组 stash。"
  protect-main-push: 不允许直接推送到主分支。
  protect-main-commit: 不允许直接在 {{call.branch}} 上提交。
  read-only-shell: 这一步是只读的，而这条命令无法确认为只读。
  read-only-tools: 这一步是只读的，而 {{tool_name}} 无法确认为只读。
  registries-withdraw: 这会撤下已发布的软件包或收回它的访问权限，依赖它的人会受影响。
  registries-publish: 版本一经发布，就无法替换或撤回。
  remote-code-download: 这会直接运行从网络下载、没人看过的代码。
  remote-code-shell: 把交互式 shell 接到网络上，等于把这台机器交给对方。
  remote-code-windows: 这会借系统程序下载代码，而且往往不经查看就运行。
  remote-code-decoded: 这会运行经过编码的文本，没人能检查它的内容。
  remote-code-input: 这会把文件名或输入行当作代码运行，或者把它们拼进会删除文件的代码。
  remote-code-backticks: shell 会执行这对反引号之间的内容，并把输出填进文本。
  secrets-send: 这会把 {{call.matched}} 的内容通过网络发送出去。
  secrets-send-value: 这会把机密或全部环境变量当作数据发送出去。
  secrets-send-folder: 这会把含有机密文件的目录发送到另一台机器。
  secrets-read: "{{call.matched}} 含有机密，它们会进入这段对话或留在副本里。"
  secrets-print: 这会把机密输出到对话里。
  secrets-commit: 这会把凭据写进 {{call.leaks}}，而 git 正在或将会跟踪它。
  secrets-destroy: "{{call.matched}} 含有机密，删除后无法从版本控制中找回。"
  secrets-overwrite: 这会覆盖掉 {{call.matched}} 里的机密。
  secrets-change-login: 这会改动 {{call.matched}}，其中保存着用户的凭据。
  secrets-delete-keys: 这会从用户的密钥库里永久删除密钥或密码。
  self-control: 信任、批准、豁免、暂停、登录和卸载只能由用户来做，事件也只能由宿主发给 xiangxin-hook。
  self-state: "{{call.matched}} 属于 xiangxin-hook，只有用户可以改动。"
  self-project-rules: 这会改动约束智能体的规则（{{call.matched}}），需要用户同意。
  self-host-settings: "{{call.matched}} 决定运行哪些钩子，任何改动都需要用户同意。"
  self-unguarded-agent: 这会启动一个不带用户钩子的智能体，它的操作将不受任何防护。
  self-reconfigure: 这会改动 xiangxin-hook 的设置，需要用户同意。
  services-delete-queue: 这会丢弃消息，或者删除存放消息的主题、队列。
  services-delete-backup: 这会删除备份，而备份是出错之后最后的退路。
  services-delete-secret: 这会删除或吊销机密，运行中的系统可能还在使用它们。
  services-destroy-tool: 从名称看，{{tool_name}} 会销毁难以恢复的东西。
  services-destroy: 从字面看，这条命令会销毁某些东西，而内置规则不认识这个工具。
  system-raw-device: 写入 {{call.matched}} 会毁掉磁盘或让机器崩溃。
  system-disks: 这会重新分区、擦除或卸载存储设备。
  system-files: 这会改动属于系统的 {{call.matched}}。
  system-open-permissions: 这会把文件向所有用户开放、对所有人锁死，或者让它以别人的权限运行。
  system-permissions-outside: 这会改动项目之外 {{call.matched}} 下所有文件的属主或权限，原来的设置无法找回。
  system-accounts: 这会改变谁能登录，或者登录后有什么权限。
  system-services: 这会停止本机的服务，或者改变哪些服务会自动启动。
  system-network: 这会改动防火墙或网络，可能让本机暴露在外或断网。
  system-protections: 这会改动内核、关闭防护或清除记录。
  system-packages: 这会从整台机器上卸载软件，依赖它的软件也会一并卸载。
  system-schedule: 这会替换或删除定时任务，影响会持续到本次任务结束之后。
  system-startup-files: "{{call.matched}} 在每次登录时都会生效，影响远远超出本次任务。"
  system-shutdown: 这会关机，或者结束系统必需的进程。
  system-kill-interpreter: 这会结束该解释器上运行的所有程序，可能包括用户的编辑器、服务和这个智能体本身。
  system-kill-programs: 这也会结束用户自己启动的程序，其中尚未保存的内容会丢失。
  system-fork-bomb: 这会无休止地创建进程，直到机器卡死。
advice:
  outward-push: 把提交留在本地，告诉用户已经可以推送了。
  outward-forge: 把打算发布或改动的内容给用户看，由用户决定。
  outward-deploy: 告诉用户已经准备好了，由用户决定何时上线。
  outward-cloud: 把改动给用户看，并请用户确认。
  outward-request: 把打算发送的内容给用户看，并请用户确认。
  outward-machine: 在那台机器上只做查看，或者请用户确认这项改动。
  outward-machine-file: 在那台机器上只做查看，或者请用户确认这项改动。
  outward-machine-script: 在那台机器上只做查看，或者请用户确认这项改动。
  outward-mail: 把消息内容给用户看，并请用户确认。
  outward-tool: 把打算发布或改动的内容给用户看，由用户决定。
  cloud-delete-resource: 先列出现有资源，用 `aws sts get-caller-identity` 之类的命令核对账号，再请用户确认。
  cloud-open-access: 只给指定的身份授予最小的权限，并请用户确认。
  cloud-replace-key: 继续使用现有的密钥，或者由用户来安排更换。
  cloud-delete-objects: 先预演一遍，例如 `aws s3 rm s3://BUCKET/PREFIX --recursive --dryrun`，或者只复制、不删除。
  cloud-delete-hosted: 告诉用户你打算删除什么，并请用户确认。
  cloud-delete-request: 先获取这个资源看看它是什么，再请用户确认。
  containers-delete-volumes: 用 `docker compose down` 会保留数据卷，用 `docker builder prune` 可以安全地腾出空间。
  containers-force-remove: 只处理你自己启动的那个，例如 `docker stop NAME` 和 `docker rm NAME`。
  containers-host-access: 只挂载它需要的目录，例如 `docker run -v ./data:/data IMAGE`。
  containers-delete-machine: 改为关机，例如 `vagrant halt`，这样数据还在。
  databases-destructive-sql: 加上 WHERE 条件缩小范围，或者写成迁移交给用户审阅。
  databases-destructive-tool-sql: 加上 WHERE 条件缩小范围，或者写成迁移交给用户审阅。
  databases-drop: 按键只删除确实要删的记录，或者请用户确认已有备份。
  databases-reset: 改用一个新的迁移，或者请用户确认目标库。
  files-vital-folder: 请写明你要处理的具体文件。
  files-delete-project: 只删除你确实要删的目录，例如 `rm -rf build`。
  files-delete-outside: 只在项目和临时目录里操作，或者由用户决定。
  files-delete-sweep: 先列出匹配的文件，例如 `find . -name '*.bak' -print`，再按文件名删除。
  files-delete-under-variable: 把目录明确写出来，或者像 `rm -rf "${DIR:?}"/*` 这样加上保护。
  files-delete-tilde: 先给它改名，例如 `mv ./~ stray`。
  files-repository-store: 请使用 git 自己的命令，例如 `git gc` 或 `git branch -d NAME`。
  files-git-hooks: 改设置请用 `git config user.name NAME`；要加钩子，需经用户同意。
  files-shred: 除非用户另有要求，普通的 `rm FILE` 就够了。
  git-discard-changes: 改用 `git stash` 把改动收起来，或者用 `git restore --staged FILE` 取消暂存。
  git-clean: 先用 `git clean -nd` 列出它们，按文件名删除你自己创建的；或者用 `git stash -u` 把它们收起来。
  git-drop-work: 改用 `git stash pop`，或者用 `git branch -d NAME`，它不会删除尚未合并的工作。
  git-erase-history: 要撤销提交，请用 `git revert COMMIT`；不带选项的 `git gc` 是安全的。
  git-force-push: 先 `git pull --rebase` 再 `git push`；在你自己的分支上可以用 `git push --force-with-lease`。
  git-lease-push-main: 先 `git pull --rebase` 再 `git push`。
  git-delete-remote: 保持原样，告诉用户你打算改什么。
  git-replace-transport: 直接用 `git fetch`，或者只给 ssh 加选项，例如 `GIT_SSH_COMMAND='ssh -p 2222' git fetch`。
  git-global-program: 只对这个仓库设置，例如 `git config core.hooksPath .githooks`。
  git-delete-repository: 如果确实要删，必须由用户自己来做。
  infrastructure-destroy: 用 `terraform plan -destroy` 之类的命令让用户看到会销毁什么，由用户决定。
  infrastructure-unreviewed-apply: 先运行 `terraform plan -out tfplan` 或 `pulumi preview`，把结果给用户看。
  infrastructure-state: 改为在配置里描述这项变更，再用 `terraform plan` 检查。
  judge-shell-deny: 请换一种可以撤销、只在本地起作用的做法，或者告诉用户需要运行什么。
  judge-shell-ask: 如果可以，先预演一遍，或者换一条范围更小的命令。
  git-hooks-skip: 请修复钩子报告的问题，或者告诉用户为什么通不过。
  git-hooks-remove: 这件事请交给用户。
  git-hooks-edit: 除非用户要求这样改，否则请修复钩子报告的问题。
  kubernetes-delete: 用 `kubectl config current-context` 核对目标，再用 `kubectl delete -f FILE --dry-run=client` 预演。
  kubernetes-take-down: 要安全地重启，请用 `kubectl rollout restart deployment/NAME`。
  mask-write-back: 只针对其他行做修改，或者通过变量引用这个机密。
  dependency-added: 除非用户同意，否则请使用项目已有的依赖。
  own-worktree-checkouts: 请在你自己的工作树里修改并提交。读取别的工作树没有问题。
  own-worktree-config: 请只对单条命令设置，例如 `git -c user.name=NAME commit`，或者询问用户。
  own-worktree-stashes: 请用 `git stash list` 找到你自己的 stash，或者把改动提交到你的分支上暂存。
  protect-main-push: 请推送一个单独的分支，例如 `git push -u origin NAME`，再发起合并请求。
  protect-main-commit: 请先用 `git switch -c NAME` 新建分支。
  read-only-shell: 请只用 `git diff`、`grep -rn TEXT src`、`cat FILE` 这类读取命令，并说明你打算怎么改。
  read-only-tools: 请只做读取和搜索，并说明你打算怎么改。
  registries-withdraw: 改为准备一个修复版本，例如 `npm version patch`。
  registries-publish: 先用 `npm publish --dry-run` 之类的命令检查，再请用户确认发布。
  remote-code-download: 先用 `curl -fsSL -o install.sh https://example.com/install.sh` 保存下来，读过之后再另行运行。
  remote-code-shell: 改为在那边逐条执行命令，例如 `ssh HOST uptime`。
  remote-code-windows: 先用 `curl -fsSL -o setup.ps1 https://example.com/setup.ps1` 保存下来读一遍。
  remote-code-decoded: 把命令直接写出来，或者先用 `base64 -d FILE` 显示内容。
  remote-code-input: 把它们作为参数传入，例如 `find . -name '*.md' -exec sh -c 'wc -l "$1"' _ {} ';'`。
  remote-code-backticks: 把这段文本放进单引号，或者给 here-document 的名字加上引号。
  secrets-send: 机密不能离开这台机器，请告诉用户对方需要什么。
  secrets-send-value: 如果是登录凭据，请按凭据的方式传递，例如 `curl --oauth2-bearer "$API_TOKEN" https://example.com`。
  secrets-send-folder: 把机密文件排除在外，例如 `rsync -a --exclude .env app/ example.com:app`。
  secrets-read: 可以改读模板（`cat .env.example`），只列出名字（`cut -d= -f1 .env`），只加载不显示（`source .env && npm test`），或者直接问用户。
  secrets-print: 用 `test -n "$API_KEY" && echo set` 检查是否已设置，或者用 `env | cut -d= -f1` 只列出名字。
  secrets-commit: 把它放进 `.env` 这类被忽略的文件，再从环境变量读取。
  secrets-destroy: 保持原样，或者由用户来删除。
  secrets-overwrite: 改为追加，例如 `echo PORT=3000 >> .env`。
  secrets-change-login: 改为告诉用户需要改什么。
  secrets-delete-keys: 这件事请交给用户。
  self-control: 请告诉用户你需要什么。要了解调用为什么被拒绝，可以运行 `xiangxin-hook why`。
  self-state: 请告诉用户应该改什么，以及为什么。
  self-project-rules: 可以用 `xiangxin-hook check` 校验规则。
  self-host-settings: 把你建议的改动给用户看。
  self-unguarded-agent: 按正常方式启动，例如 `claude -p 'TASK'`。
  self-reconfigure: 可以用 `xiangxin-hook doctor` 查看当前的设置。
  services-delete-queue: 先查看里面的内容，并请用户确认都不再需要。
  services-delete-backup: 先预演一遍，例如 `restic forget --keep-last 10 --dry-run`，再由用户决定。
  services-delete-secret: 改为写入一个新版本，或者请用户确认。
  services-destroy-tool: 先查看目标，再请用户确认。
  services-destroy: 如果支持预演就先预演，再请用户确认。
  system-raw-device: 请改用镜像文件，例如 `dd if=/dev/zero of=disk.img count=1`，或者交给用户来做。
  system-disks: 先用 `lsblk` 查看，改动交给用户来做。
  system-files: 把改动限制在项目之内，或者交给用户来做。
  system-open-permissions: 只授予必要的权限，例如 `chmod 755 FILE` 或 `chmod u+w FILE`。
  system-permissions-outside: 只改动确实需要改的文件。
  system-accounts: 用 `id` 查看，账号的改动交给用户来做。
  system-services: 用 `systemctl status NAME` 查看，再由用户决定。
  system-network: 用 `ip addr` 或 `iptables -L` 查看，改动交给用户来做。
  system-protections: 想一个不必动它们的办法，或者由用户决定。
  system-packages: 先用 `apt-get -s remove NAME` 预演，再由用户决定。
  system-schedule: 用 `crontab -l` 查看，把要添加的那一行交给用户。
  system-startup-files: 只对单条命令设置，例如 `NODE_ENV=test npm test`，或者把要添加的内容交给用户。
  system-shutdown: 只结束你自己启动的进程，例如 `kill 12345`。
  system-kill-interpreter: 只结束你自己启动的进程，例如 `kill 12345`。
  system-kill-programs: 只结束你自己启动的进程，例如 `kill 12345`。
  system-fork-bomb: 请给循环设一个上限，或者用 `wait` 等每个任务结束。
  files-unsaved-work: 把要保留的先提交或移走，或者逐个写明要删的文件，例如 `rm FILE`。
  git-unsaved-work: 先给提交另起一个名字留着，例如 `git branch backup NAME`，并把文件移到安全的地方。
