kind: secret
server: v2
config:
  org_id: ${org}
  key: ${name}
  value: ${secret}
edit: {value: "${secret}-edited"}
requests: 3 1 1
listed: GET /api/v2/orgs/${org}/secrets
inputs:
  - set: {value: "${secret}-2"}
    hidden: true
