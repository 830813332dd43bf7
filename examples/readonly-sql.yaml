# Read-only SQL through an MCP tool: one statement, which starts as a query and holds no write.
# A function can still write, so give the server a read-only database role too.
rules:
  - id: readonly-sql
    event: PreToolUse
    tools: mcp__.*__(query|execute_sql) # use your server's names for the tool and for its argument, sql
    when: >-
      not input.sql matches "(?i)^[\s(]*(select|with|explain|show|describe)\b"
      or input.sql matches ";\s*\S"
      or input.sql matches "(?i)[^a-z_](insert|update|delete|merge|into|create|drop|alter|truncate)[^\w']"
    then: deny
    message: The database is read-only. Send one SELECT, and leave changes to the user.
    examples:
      hit:
        - { tool_name: mcp__db__query, tool_input: { sql: DELETE FROM users } }
        - { tool_name: mcp__db__query, tool_input: { sql: "select 1; drop table users" } }
        - {
            tool_name: mcp__db__query,
            tool_input: { sql: with gone as (delete from users returning *) select * from gone },
          }
        - { tool_name: mcp__db__execute_sql, tool_input: { sql: select * into copy from users } }
      miss:
        - { tool_name: mcp__db__query, tool_input: { sql: "SELECT updated_at FROM users;" } }
        - { tool_name: mcp__db__query, tool_input: { sql: select * from audit where action = 'delete' } }
