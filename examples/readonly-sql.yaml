# Read-only SQL through an MCP tool. A view or a trigger can still write, so give the server a read-only role too.
rules:
  - id: readonly-sql
    event: PreToolUse
    tools: mcp__.*__(query|execute_sql) # your server's names for the tool
    when: not call.readonly
    then: deny
    message: The database is read-only. Send a plain SELECT, and leave changes to the user.
    examples:
      hit:
        - { tool_name: mcp__db__query, tool_input: { sql: DELETE FROM users } }
        - { tool_name: mcp__db__query, tool_input: { sql: "select 1; drop table users" } }
        - { tool_name: mcp__db__query, tool_input: { sql: with a as (delete from b returning *) select * from a } }
        - { tool_name: mcp__db__execute_sql, tool_input: { query: select * into copy from users } }
      miss:
        - { tool_name: mcp__db__query, tool_input: { sql: "-- count\nSELECT count(*) FROM users;" } }
        - { tool_name: mcp__db__query, tool_input: { sql: select * from audit where note = 'a; delete' } }
        - { tool_name: mcp__db__execute_sql, tool_input: { query: "/* one */ select * from a where id = $1 -- by id" } }
