kind: authorization
server: v2
config:
  org_id: ${org}
  description: ${name}
  read_bucket_ids: ["${bucket.id}"]
more: {user: admin}
edit: {description: "${name} edited"}
requests: 3 1 1
listed: GET /api/v2/authorizations?orgID=${org}
shown: GET /api/v2/authorizations/${id}
inputs:
  - set: {description: "${name} described"}
  - set: {status: inactive}
  - set: {read_bucket_ids: ["${bucket#2.id}"]}
  - set: {write_bucket_ids: ["${bucket#2.id}"]}
  - set: {user: "${user.name}"}
    stays: true
  - set: {user_id: "${user.id}"}
    stays: true
  - set:
      permissions: [{action: write, resource: {type: buckets, id: "${bucket#2.id}", org_id: "${org}"}}]
    shows: '{"action":"write","resource":{"type":"buckets","id":"${bucket#2.id}","orgID":"${org}"'
unsent:
  permissions.resource.name: The server ignores it.
  permissions.resource.org: The server ignores it.
own:
  revoke: {status: inactive}
  set:
    permissions:
      - {action: read, resource: {type: authorizations}}
      - {action: write, resource: {type: authorizations}}
      - {action: read, resource: {type: users}}
      - {action: write, resource: {type: users}}
  settings: {token: "${self.token}"}
client:
  token: ${self.token}
  asks: GET /api/v2/buckets/${bucket.id}
