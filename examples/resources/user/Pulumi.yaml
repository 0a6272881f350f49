name: user
runtime: yaml
config:
  operatorPassword:
    type: string
    secret: true
resources:
  iot:
    type: influxdb:Organization
    properties:
      name: IoT
  ada:
    type: influxdb:User
    properties:
      name: ada
      password: ${operatorPassword}
      orgId: ${iot.id}
      orgRole: owner
