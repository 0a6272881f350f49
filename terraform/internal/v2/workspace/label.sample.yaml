kind: label
server: v2
config:
  org_id: ${org}
  name: ${name}
edit: {name: "${name}x"}
requests: 2 1 1
listed: GET /api/v2/labels?orgID=${org}
shown: GET /api/v2/labels/${id}
inputs:
  - set: {properties: {color: "#326BBA"}}
  - set: {name: "${name}x"}
