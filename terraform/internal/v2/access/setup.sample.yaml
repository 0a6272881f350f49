kind: setup
server: v2 not set up
config:
  username: admin
  password: ${secret}
  org: ${name}
  bucket: first
requests: 3 1
listed: GET /api/v2/setup
mark: "false"
permanent: true
inputs:
  - set: {username: founder, password: "${secret}-2", org: works, bucket: raw, retention: 7d, token: "${secret}-3"}
    shows: [founder, "${secret}-2", works, raw, "604800", "${secret}-3"]
    hidden: true
    refused: cannot change once the server is set up
unsent:
  startup_timeout: It only says how long the provider waits.
