kind: remote_connection
server: v2
config:
  org_id: ${org}
  name: ${name}
  url: http://127.0.0.1:1/
  token: ${secret}
edit: {description: edited}
requests: 2 1 1
listed: GET /api/v2/remotes?orgID=${org}
shown: GET /api/v2/remotes/${id}
inputs:
  - set: {description: Described}
  - set: {name: "${name}x", url: "http://127.0.0.1:1/hub"}
  - set: {remote_org_id: 00000000000000aa}
  - set: {allow_insecure: true}
    shows: '"allowInsecureTLS":true'
  - set: {token: "${secret}-2"}
    hidden: true
foreign:
  remote_org_id: It is an ID of the other server.
