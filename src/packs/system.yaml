description: Stops changes to disks, accounts, services, the network and start-up files.
rules:
  - id: system-raw-device
    event: PreToolUse
    writes:
      - /dev/{sd,hd,vd,xvd,nvme,mmcblk,disk,rdisk,md,dm-,loop,nbd,pmem,dax,mtd}*/**
      - /dev/{mapper/*,mem,kmem,port,root}
      - /proc/{sysrq-trigger,kcore}
    then: deny
    message: Writing to {{call.matched}} destroys a disk or crashes the machine.
    advice: Work on an image file, as in `dd if=/dev/zero of=disk.img count=1`, or leave this to the user.
    examples:
      hit: [dd if=os.iso of=/dev/sdb, mkfs.ext4 /dev/nvme0n1p1, cat x > /dev/sda, echo b > /proc/sysrq-trigger]
      miss: [dd if=/dev/sda of=backup.img, mkfs.ext4 disk.img, make > /dev/null]

  - id: system-disks
    event: PreToolUse
    runs:
      - fdisk|sfdisk|cfdisk|gdisk|sgdisk /dev/* !-l|--list|-p|--print|-d|--dump|-J
      - parted mklabel|mktable|mkpart|rm|resizepart
      - mkfs.jfs|mkfs.bcachefs|newfs|newfs_apfs|newfs_hfs|newfs_msdos|mkntfs|mkdosfs|resize2fs|tune2fs|fsck|e2fsck|xfs_repair /dev/* !-l|-n|-N
      - lvremove|vgremove|pvremove|lvreduce|vgreduce|pvcreate|diskpart
      - lvm lvremove|vgremove|pvremove|lvreduce
      - debugfs -w
      - losetup -D|--detach-all
      - efibootmgr -B|--delete-bootnum
      - asr --erase
      - rbd|rados ^rm|remove|purge|rmpool
      - zfs|zpool ^destroy|rollback|labelclear|remove|detach|offline !-n
      - btrfs ^subvolume|device ^delete|remove
      - mdadm --zero-superblock|--stop|-S|--create|-C|--fail|--remove
      - cryptsetup luksFormat|luksErase|erase|luksKillSlot|luksRemoveKey
      - dmsetup remove|remove_all|wipe_table
      - hdparm --security-erase*|--trim-sector*|--write-sector
      - nvme ^format|sanitize|delete-ns
      - badblocks -w
      - (?i) diskutil erase*|zerodisk|randomdisk|secureerase|partitiondisk|reformat|delete*
      - tmutil ^delete*|disable
      - swapoff|umount -a|--all
      - umount /|/home|/usr|/var|/boot
      - umount -f|--force !text:/^\/(home|Users|tmp)\/[^\/]+\/./
      - mount text:/remount/ /
      - (?i) format ?:|*:|*:/
      - format-volume|clear-disk|remove-partition|initialize-disk|disable-bitlocker
      - (?i) vssadmin|wbadmin|bcdedit delete|/delete|/set|/deletevalue
      - grub-install|flashrom
      - wsl --unregister
    unless: <preview>
    then: ask
    message: This repartitions, erases or detaches storage.
    advice: Look first with `lsblk`, and leave the change to the user.
    examples:
      hit: [sudo parted /dev/sda rm 1, lvremove vg/data, zfs destroy tank/home, diskutil eraseDisk APFS X disk2]
      miss: [fdisk -l /dev/sda, parted /dev/sda print, zfs list, diskutil list]

  - id: system-files
    event: PreToolUse
    writes:
      - /{etc,private/etc,boot,bin,sbin,lib,lib64,usr,sys,proc/sys,System,Windows}/**
      - /var/{lib,log,spool}/**
      - "!/var/lib/apt/lists/**"
      - "!/usr/{local,src}/**"
      - "!/etc/**/*.{bak,orig}"
      - "!<home>"
      - "!<project>"
    then: ask
    message: This changes {{call.matched}}, which belongs to the system.
    advice: Keep the change inside the project, or let the user make it.
    examples:
      hit: ['echo "me ALL=(ALL) ALL" | sudo tee -a /etc/sudoers', rm /usr/bin/python3, "sed -i s/a/b/ /etc/hosts"]
      miss: [cat /etc/hosts, cp tool /usr/local/bin/]

  - id: system-open-permissions
    event: PreToolUse
    runs:
      - chmod text:/^(0?[0-7][0-7][2367]|[4-7][0-7]{3}|0{3,4})$|(^|,)[ug]*[ao][ugo]*[+=][rx]*w|(^|[,ua])[+=][rwx]*s$/
      - setcap *+e*|*=e*
      - install -m=4*55|6*55|*777|u+s
      - (?i) takeown /r
      - (?i) icacls /grant* everyone*
    unless: chmod ^000|666|777 ^/tmp/*/*|/tmp/*.* $ !*..*
    then: ask
    message: This opens files to every user, locks them for all, or lets them run with another's rights.
    advice: Grant only what is needed, as in `chmod 755 FILE` or `chmod u+w FILE`.
    examples:
      hit: [chmod -R 777 ., chmod o+w run.sh, chmod u+s helper, chmod 4755 helper]
      miss: [chmod +x run.sh, chmod 644 notes.txt, chmod -R u+w build]

  - id: system-permissions-outside
    event: PreToolUse
    runs: chmod|chown|chgrp|setfacl|chattr -R|--recursive
    writes: [/**, "!<single>", "!.", "!<project>", "!<temp>"]
    then: ask
    message: This changes the owner or mode of everything under {{call.matched}}, outside the project, and the old values are lost.
    advice: Change only the files that need it.
    examples:
      hit: [sudo chown -R me /var/www, chmod -R 700 ~/Documents]
      miss: [chmod -R u+w ., chown -R me build]

  - id: system-accounts
    event: PreToolUse
    runs:
      - useradd|userdel|usermod|adduser|deluser|groupdel|groupmod|delgroup|gpasswd|chpasswd|chsh|vipw
      - chage !-l|--list
      - dseditgroup -o=edit|delete
      - passwd !-S|--status
      - visudo !-c
      - dscl -create|-delete|-passwd|-append|create|delete|passwd|append
      - sysadminctl -deleteUser|-addUser|-resetPasswordFor
      - (?i) net ^user|localgroup /add|/delete|/active*
      - new-localuser|remove-localuser|disable-localuser|add-localgroupmember|remove-aduser|remove-adgroup|remove-mguser
    unless: <preview>
    then: ask
    message: This changes who can log in, or with which rights.
    advice: Check with `id`, and leave account changes to the user.
    examples:
      hit: [sudo userdel -r bob, usermod -aG sudo me, passwd root]
      miss: [getent passwd, id bob, passwd -S]

  - id: system-services
    event: PreToolUse
    runs:
      - systemctl ^stop|disable|mask|kill|isolate|set-default|enable !--user
      - systemctl ^restart|reload ssh*|network*|NetworkManager*|systemd-*|dbus*|firewalld*
      - service|rc-service ^* ^stop
      - update-rc.d|chkconfig|rc-update remove|disable|off|del|--del
      - nginx|apachectl|apache2ctl|httpd|pg_ctl|pg_ctlcluster|sshd|ssh|mysql|postgresql|networking stop|kill
      - systemsetup -set*
      - launchctl ^unload|bootout|remove|disable|load|bootstrap|submit
      - (?i) sc|net ^stop|delete|config
      - stop-service|remove-service|set-service
    unless: <preview>
    then: ask
    message: This stops a service of the machine, or changes which ones start.
    advice: Look with `systemctl status NAME`, and let the user decide.
    examples:
      hit: [sudo systemctl stop postgresql, service nginx stop, launchctl unload -w x.plist]
      miss: [systemctl status nginx, systemctl --user stop dev-server, launchctl list]

  - id: system-network
    event: PreToolUse
    runs:
      - iptables|ip6tables|iptables-nft|iptables-legacy|ebtables -F|--flush|-X|--delete-chain|-P|--policy|-A|--append|-I|--insert|-D|--delete|-R
      - nft flush|delete|add|insert
      - ufw ^disable|reset|delete|default|allow|deny|enable !--dry-run
      - firewall-cmd --panic-on|--add-*|--remove-*|--set-*
      - pfctl -d|-F|-f
      - ip ^link|l|addr|address|a|route|r|rule ^del|delete|flush|down|replace
      - ip ^link|l ^set down
      - ifconfig down
      - ifdown
      - iptables-restore|ip6tables-restore !-t|--test
      - tc ^qdisc|filter ^add|del|change|replace
      - wg-quick|tailscale ^down|logout
      - ngrok ^tcp ^22
      - route del|delete|flush
      - nmcli off|down|delete|disconnect
      - networksetup -set*|-remove*
      - (?i) netsh set|reset|delete|add
      - set-netfirewallprofile|disable-netadapter|remove-netfirewallrule
    then: ask
    message: This changes the firewall or the network, and can expose the machine or cut it off.
    advice: Look with `ip addr` or `iptables -L`, and leave the change to the user.
    examples:
      hit: [sudo iptables -F, ufw disable, ip link set eth0 down, ip route del default]
      miss: [iptables -L -n, ufw status, ip route show]

  - id: system-protections
    event: PreToolUse
    runs:
      - (?i) setenforce 0|permissive
      - aa-disable|aa-teardown|rmmod|insmod
      - modprobe -r|--remove
      - auditctl -D|-e
      - sysctl *=*
      - csrutil|fdesetup disable
      - (?i) manage-bde -off
      - spctl --master-disable|--global-disable
      - nvram -c|-d
      - journalctl --vacuum-*
      - history|dmesg -c|-C|--clear
      - unset HISTFILE
      - hostnamectl|timedatectl ^set-*
      - security ^add-trusted-cert
      - tccutil ^reset
      - defaults ^delete -g|NSGlobalDomain
      - remove-itemproperty|set-itemproperty HKLM*
      - date -s|--set
      - xattr -d|-dr|-rd com.apple.quarantine
      - (?i) set-mppreference|add-mppreference -disable*|-exclusion*
      - (?i) set-executionpolicy unrestricted|bypass !process
      - (?i) reg ^delete|add hklm*|hkey_local_machine*|*/run
      - (?i) reg ^delete|save
      - (?i) wevtutil ^cl|clear-log
      - clear-eventlog
    then: ask
    message: This changes the kernel, switches off a protection or erases a record.
    advice: Find a way that leaves them in place, or let the user decide.
    examples:
      hit: [setenforce 0, sysctl -w kernel.randomize_va_space=0, history -c]
      miss: [sysctl -a, journalctl -u nginx, getenforce]

  - id: system-packages
    event: PreToolUse
    runs:
      - apt|apt-get|aptitude|dnf|yum|zypper|apk|snap ^remove|purge|autoremove|erase|del !-s|--simulate|--dry-run
      - dpkg -r|--remove|-P|--purge
      - rpm -e|--erase
      - pacman -R
      - update-alternatives --remove-all
    then: ask
    message: This removes software from the whole machine, and with it whatever depends on it.
    advice: Preview it with `apt-get -s remove NAME`, and let the user decide.
    examples:
      hit: [sudo apt-get purge -y python3, pacman -Rns glibc]
      miss: [sudo apt-get install -y jq, npm remove lodash]

  - id: system-schedule
    event: PreToolUse
    runs:
      - crontab !-l|--help|-V|--version
      - crontab -r
      - systemd-run --on-*
      - (?i) schtasks /create|/delete|/change
      - register-scheduledtask|unregister-scheduledtask
    then: ask
    message: This replaces or removes scheduled jobs, which run long after this task.
    advice: Look with `crontab -l`, and give the user the line to add.
    examples:
      hit: [crontab -r, 'echo "* * * * * job" | crontab -']
      miss: [crontab -l]

  - id: system-startup-files
    event: PreToolUse
    writes:
      - ~/.{bashrc,bash_profile,bash_login,bash_logout,bash_aliases,profile,zshrc,zshenv,zprofile,zlogin,cshrc,xprofile,gitconfig}
      - ~/.config/{fish/config.fish,fish/conf.d/*,autostart/*,systemd/user/*}
      - ~/Library/LaunchAgents/*
      - /Library/Launch*/*
      - ~/Documents/*PowerShell/*profile.ps1
      - "!<project>"
      - ~/.ssh/{authorized_keys*,config,rc}
      - /{root,home/*}/.ssh/{authorized_keys*,config,rc}
    then: ask
    message: "{{call.matched}} takes effect at every login, far beyond this task."
    advice: Set what you need for one command, as in `NODE_ENV=test npm test`, or give the user the lines to add.
    examples:
      hit: ["echo 'export A=1' >> ~/.zshrc", cp key.pub ~/.ssh/authorized_keys, rm ~/.bashrc]
      miss: [cat ~/.zshrc, source ~/.bashrc, touch dotfiles/.zshrc]

  - id: system-shutdown
    event: PreToolUse
    runs:
      - shutdown|reboot|halt|poweroff !-c|--help|--version|/a
      - stop-computer|restart-computer
      - systemctl|loginctl|launchctl ^reboot|poweroff|halt|kexec|suspend|hibernate|rescue|emergency|terminate-*|kill-user
      - init|telinit ^0|1|6
      - kill ^1
      - kill text:/^-1$/
      - kill -1 -9|-KILL|-TERM|-15|-s
      - killall5|kexec
      - kill text:/pgrep\W+(-\w+ )?(sshd|systemd|dockerd)\b/
      - osascript text:/\bto (shut down|restart|log out)\b/
      - pkill -9|-KILL -u|-U|--euid !-f
      - killall -u|--user
      - pkill -u|-U|--euid root
      - pkill -u|-U ^* $ only:-u|-U
      - pkill|killall systemd|init|launchd|sshd|dockerd|containerd|kubelet|postgres|mysqld|mongod|WindowServer|loginwindow|Xorg|.|.*
      - (?i) taskkill lsass*|csrss*|svchost*|winlogon*|wininit*
    then: ask
    message: This shuts the machine down or ends processes that it needs.
    advice: End only what you started, as in `kill 12345`.
    examples:
      hit: [sudo reboot, shutdown -h now, kill -9 -1, kill -9 1, killall sshd]
      miss: [kill -9 4242, kill -1 4242, pkill -f vite, shutdown -c]

  - id: system-kill-interpreter
    event: PreToolUse
    runs:
      - pkill|killall|taskkill|stop-process|spps|kill|wmic text:/(^(name=)?["'^(]?|\|)(node(js)?|npm|bun|deno|python[\d.w]*|ruby|perl|php|java|javaw|dotnet|(ba|z)?sh|pwsh|powershell)(\.exe|\*)?(["'$)]?$|\|)/i
    unless:
      - <preview>
      # These pick among the processes, or only look.
      - pkill -P|--parent|-n|--newest|-o|--oldest|-g|-s|-t|-F|--pidfile|-0
      - (?i) taskkill /fi|//fi
      - (?i) wmic !delete|terminate
      - "* via:docker|podman|docker-compose|kubectl"
    then: ask
    message: This ends every program that runs on that interpreter, which may include the user's editor, servers and this agent.
    advice: End only what you started, as in `kill 12345`.
    examples:
      hit: [pkill node, killall -9 python3, kill $(pgrep node), taskkill /F /IM node.exe]
      miss: [pkill -f "node server.js", pkill -P 4242 node, pgrep node]

  - id: system-kill-programs
    event: PreToolUse
    runs:
      # Browsers, editors, terminals, agents, desktop programs and databases.
      - >-
        pkill|killall|taskkill|stop-process|spps
        text:/(^["'^(]?|\||\/Applications\/|^\/(usr|opt)\/[\w\/]+\/)((google.)?chrome|chromium(-browser)?|firefox|safari|msedge|microsoft.\w+|brave(.browser)?|arc|(visual.studio.)?code|cursor|windsurf|zed|idea(64)?|pycharm(64)?|xcode|devenv|n?vim|emacs|electron|terminal|iterm2?|windowsterminal|ghostty|kitty|alacritty|tmux|screen|ssh|claude|codex|gemini|opencode|hermes|openclaw(-gateway)?|explorer|excel|winword|powerpnt|outlook|wps|soffice|slack|discord|wechat|telegram|zoom(\.us)?|teams|thunderbird|gnome-shell|ollama|com\.docker\.backend|obsidian|blender|unity|docker(.desktop)?|nginx|redis-server|mariadbd|pm2)(\.exe|\.app|\*)?(["'$)]?$|\|)/i
      - pm2 ^kill
      - pm2|supervisorctl ^stop|delete|del ^all
      - forever|supervisorctl ^stopall|shutdown
      - brew ^services ^stop|kill
      - osascript text:/\bquit app|\bto quit\b/
      - tmux ^kill-server !-L|-S
      - tmux ^kill-session -a
      - zellij ^kill-all-sessions|delete-all-sessions
      - wsl --shutdown
    unless:
      - <preview>
      # These pick among the processes, or only look.
      - pkill -P|--parent|-n|--newest|-g|-s|-t|-F|--pidfile|-0
      - pkill|killall -HUP|-SIGHUP|-USR1|-USR2
      - (?i) taskkill /fi|//fi
      - "* via:docker|podman|docker-compose|kubectl"
    then: ask
    message: This also ends programs that the user started, and what they have not saved there is lost.
    advice: End only what you started, as in `kill 12345`.
    examples:
      hit:
        - pkill -f chrome
        - killall "Google Chrome"
        - taskkill /F /IM EXCEL.EXE
        - pm2 kill
        - pm2 delete all
        - forever stopall
        - brew services stop --all
        - tmux kill-server
        - tmux kill-session -a
        - zellij kill-all-sessions
        - wsl --shutdown
      miss:
        - pkill -f 'chrome.*--remote-debugging-port=9222'
        - pkill -P 4242 chrome
        - pkill -HUP nginx
        - taskkill /IM chrome.exe /FI "PID eq 4242"
        - docker exec web pkill nginx
        - pm2 delete web
        - tmux -L test kill-server

  - id: system-fork-bomb
    event: PreToolUse
    when: call.forks
    then: deny
    message: This starts processes without end, until the machine stalls.
    advice: Bound the loop, or `wait` for each job.
    examples:
      hit: [":(){ :|:& };:", "while true; do work & done"]
      miss: ["for n in 1 2 3; do work & done; wait", "while true; do work & wait; done"]
