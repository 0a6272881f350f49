kind: v3_token
server: v3
config:
  name: ${name}
requests: 3 2
listed: SQL _internal SELECT name FROM system.tokens
shown: SQL _internal SELECT * FROM system.tokens WHERE name = '${name}'
inputs:
  - set: {expiry: 7d}
    shows: '"expiry":"'
  - set: {permissions: ["db:*:read"]}
    server: enterprise
own:
  settings: {token: "${self.token}"}
client:
  token: ${self.token}
  asks: GET /api/v3/configure/database?format=json
