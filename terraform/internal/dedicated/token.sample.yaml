kind: v3_dedicated_token
server: dedicated
config:
  description: ${name}
  permissions: [{action: read, database: "${v3_dedicated_database.name}"}]
edit: {description: "${name} edited"}
requests: 2 1 1
listed: GET ${cluster}/tokens
inputs:
  - set:
      permissions: [{action: write, database: "${v3_dedicated_database#2.name}"}]
  - set: {description: "${name} described"}
  - set: {expires_at: "2099-01-02T03:04:05Z"}
    shows: "2099-01-02T03:04:05"
# The management API takes no database token, so the administrator looks at its rights.
client:
  asks: GET ${cluster}/tokens/${id}
  finds: ${v3_dedicated_database.name}
