name: replication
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
  signals:
    type: influxdb:Bucket
    properties:
      orgId: ${iot.id}
      name: signals
  hub:
    type: influxdb:RemoteConnection
    properties:
      orgId: ${iot.id}
      name: Hub
      url: ${hubUrl}
      token: ${hubToken}
      remoteOrgId: ${hubOrgId}
  signalsToHub:
    type: influxdb:Replication
    properties:
      orgId: ${iot.id}
      name: Signals to the hub
      remoteId: ${hub.id}
      localBucketId: ${signals.id}
      remoteBucketName: signals
      maxQueueSizeBytes: 4294967296
      maxAge: 14d
