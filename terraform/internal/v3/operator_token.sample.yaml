kind: v3_operator_token
server: v3 not set up
requests: 1 1
# Nothing else answers without a token, so the way to find out is to try making it.
listed: POST /api/v3/configure/token/admin
mark: "409"
permanent: true
unrecoverable: was lost
