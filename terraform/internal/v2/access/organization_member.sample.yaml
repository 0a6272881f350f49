kind: organization_member
server: v2
config:
  org_id: ${org}
  user_id: ${user.id}
  role: member
requests: 4 1
listed:
  - GET /api/v2/orgs/${org}/members
  - GET /api/v2/orgs/${org}/owners
mark: ${user.name}
inputs:
  - set: {role: owner}
    shows: '"role":"owner","links":{"self":"/api/v2/users/${user.id}"'
own:
  set: {role: owner, user_id: "${user#3.id}"}
  settings: {token: null, username: "${user#3.name}", password: "${secret}"}
needs:
  user#3:
    password: ${secret}
