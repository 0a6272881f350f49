kind: legacy_authorization
server: v2
config:
  org_id: ${org}
  username: ${name}
  password: ${secret}
  read_bucket_ids: ["${bucket.id}"]
edit: {description: edited}
requests: 4 1 1
listed: GET /private/legacy/authorizations?orgID=${org}
shown: GET /private/legacy/authorizations/${id}
inputs:
  - set: {description: Described}
  - set: {status: inactive}
  - set: {read_bucket_ids: ["${bucket#2.id}"]}
  - set: {write_bucket_ids: ["${bucket#2.id}"]}
  - set: {password: "${secret}-2"}
    hidden: true
client:
  login: ${self.username}:${self.password}
  asks: GET /query?q=SHOW+DATABASES
  finds: ${bucket.name}
