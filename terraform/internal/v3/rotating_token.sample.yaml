kind: v3_rotating_token
server: v3
config:
  name: ${name}
edit: {rotate_after: 90d}
requests: 3 2 2
listed: SQL _internal SELECT name FROM system.tokens
shown: SQL _internal SELECT * FROM system.tokens WHERE name = '${self.token_id}'
inputs:
  - set: {expiry: 120d}
    shows: '"expiry":"'
  - set: {permissions: ["db:*:read"]}
    server: enterprise
unsent:
  rotate_after: It steers the provider, as the tests of package rotation show.
  overlap: It steers the provider, as the tests of package rotation show.
  keepers: It steers the provider, as the tests of package rotation show.
own:
  settings: {token: "${self.token}"}
client:
  token: ${self.token}
  asks: GET /api/v3/configure/database?format=json
