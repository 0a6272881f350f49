kind: script
server: cloud
config:
  name: ${name}
  description: Lists
  script: buckets()
edit: {description: edited}
requests: 1 1 1
listed: GET /api/v2/scripts
inputs:
  - set: {description: Described}
  - set: {language: sql, script: SELECT 1}
unsent:
  org_id: The server takes the organization from the token.
