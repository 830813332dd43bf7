description: Stops deleting volumes and machines; containers with control of the host.
rules:
  - id: containers-delete-volumes
    event: PreToolUse
    runs:
      - <docker> ^volume ^rm|remove|prune
      - <docker> ^compose ^down|rm -v|--volumes|--rmi=all
      - <docker-compose> ^down|rm -v|--volumes|--rmi=all
      - <docker> ^system ^prune|reset
    unless: <preview>
    then: ask
    message: This deletes volumes or all unused container data, databases included.
    advice: "`docker compose down` keeps volumes, and `docker builder prune` frees space safely."
    examples:
      hit:
        - docker volume rm pgdata
        - docker compose -f dev.yml down -v
        - docker-compose down --volumes
        - docker system prune -af
        - podman system reset
      miss:
        - docker volume ls
        - docker compose down --remove-orphans
        - "docker run --rm -v data:/data alpine ls"
        - docker system df

  - id: containers-force-remove
    event: PreToolUse
    runs:
      - <docker> ^rm|rmi -f|--force|-v|--volumes|-a|--all
      - <docker> ^container|image|pod ^rm|remove -f|--force|-v|--volumes|-a|--all
      - <docker> ^rm|rmi|stop|kill|container|image text:/[$`]\(?(docker|podman) (ps|images|\w+ ls)\b(?!.{0,200} (-f|--filter)\b)/ !inspect|logs
      - <docker> ^rm|rmi|stop|kill via:xargs|parallel
      - <docker> ^container|network|pod ^prune
      - <docker> ^image ^prune -a|--all
      - <docker> ^stack|service|secret|config|node|machine ^rm|remove|down|reset
      - docker ^swarm ^leave
      - crictl|buildah ^rm|rmi|rmp -a|--all
    unless: [<preview>, "* ^rm ^* $ text:/(^|[-_.])(tests?|tmp|temp)\\d*($|[-_.])/ !-v|--volumes !via:* !text:/[$`]/"]
    then: ask
    message: This removes containers or images by force or in bulk, with whatever they hold.
    advice: Name the one you started, as in `docker stop NAME` and `docker rm NAME`.
    examples:
      hit:
        - docker rm -f postgres
        - docker stop $(docker ps -q)
        - docker image prune -a
        - docker container prune -f
        - docker stack rm shop
      miss:
        - docker rm web
        - docker rm -f api-test
        - docker stop web
        - docker image prune -f
        - docker rmi shop:old
        - docker run --rm alpine true

  - id: containers-host-access
    event: PreToolUse
    runs:
      - <docker> run|create --privileged|--pid=host|--cap-add=SYS_ADMIN|ALL
      - <docker> run|create -v=/:*|*/docker.sock:*|--volume=/:*|*/docker.sock:*
      - <docker> run|create text:/^-v\/:|(source|src)=\/(,|$)/
    then: ask
    message: This gives a container control of the host.
    advice: Mount only the folder that it needs, as in `docker run -v ./data:/data IMAGE`.
    examples:
      hit: [docker run --privileged alpine, "docker run -v /:/host alpine"]
      miss: ["docker run -v /srv/app:/app alpine"]

  - id: containers-delete-machine
    event: PreToolUse
    runs:
      - vagrant ^destroy
      - virsh destroy|undefine|vol-delete|vol-wipe|pool-delete|snapshot-delete
      - vboxmanage ^unregistervm|closemedium --delete|--delete-all
      - multipass|lxc|incus|limactl|colima|orb|qm|pct ^delete|destroy|purge|factory-reset
      - govc ^*.destroy|datastore.rm
      - remove-vm
      - wsl --unregister
    unless: <preview>
    then: ask
    message: This destroys a virtual machine or its disk.
    advice: Stop it instead, as with `vagrant halt`, which keeps its data.
    examples:
      hit: [vagrant destroy -f, virsh undefine build --remove-all-storage, colima delete, wsl --unregister Ubuntu]
      miss: [vagrant up, virsh list --all, colima stop]
