kind: bucket_member
server: v2
config:
  bucket_id: ${bucket.id}
  user_id: ${user.id}
  role: member
requests: 5 1
listed:
  - GET /api/v2/buckets/${bucket.id}/members
  - GET /api/v2/buckets/${bucket.id}/owners
mark: ${user.name}
inputs:
  - set: {role: owner}
    shows: '"role":"owner","links":{"self":"/api/v2/users/${user.id}"'
