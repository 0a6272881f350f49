kind: dbrp
server: v2
config:
  org_id: ${org}
  bucket_id: ${bucket.id}
  database: ${name}
  retention_policy: week
edit: {retention_policy: month}
requests: 4 1 2
listed: GET /api/v2/dbrps?orgID=${org}
shown: GET /api/v2/dbrps?orgID=${org}&db=${name}
inputs:
  - set: {retention_policy: year}
  - set: {bucket_id: "${bucket#2.id}"}
unsent:
  default: A database's only mapping is always its default, so dbrp_test.go tries it with two.
