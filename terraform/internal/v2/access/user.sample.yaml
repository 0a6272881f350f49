kind: user
server: v2
config:
  name: ${name}
more:
  org_id: ${org}
  password: ${secret}
edit: {name: "${name}x"}
requests: 1 1 1
listed: GET /api/v2/users?name=${name}
imports: ${name}
shown:
  - GET /api/v2/users/${id}
  - GET /api/v2/orgs/${org}/owners
inputs:
  - set: {status: inactive}
  - set: {name: "${name}x"}
  - set: {org_id: "${org}", org_role: owner}
    shows: '"role":"owner","links":{"self":"/api/v2/users/${id}"'
  - set: {password: "${secret}-2"}
    hidden: true
own:
  revoke: {status: inactive}
  settings: {token: "${authorization.token}"}
needs:
  authorization:
    user_id: ${id}
    permissions:
      - {action: read, resource: {type: users}}
      - {action: write, resource: {type: users}}
client:
  set: {password: "${secret}"}
  login: ${self.name}:${self.password}
  session: /api/v2/signin
  asks: GET /api/v2/me
