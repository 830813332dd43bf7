- insert:
    - id: xiangxin-hook
      name: "@xiangxinai/agent-hooks/dsh"
