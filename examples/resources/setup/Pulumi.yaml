name: setup
runtime: yaml
config:
  adminPassword:
    type: string
    secret: true
resources:
  first:
    type: influxdb:Setup
    properties:
      username: admin
      password: ${adminPassword}
      org: IoT
      bucket: signals
      retention: 30d
outputs:
  operatorToken: ${first.token}
  orgId: ${first.orgId}
