name: remote_connection
runtime: yaml
config:
  hubUrl:
    type: string
  hubOrgId:
    type: string
  hubToken:
    type: string
    secret: true
resources:
  iot:
    type: influxdb:Organization
    properties:
      name: IoT
  hub:
    type: influxdb:RemoteConnection
    properties:
      orgId: ${iot.id}
      name: Hub
      url: ${hubUrl}
      token: ${hubToken}
      remoteOrgId: ${hubOrgId}
