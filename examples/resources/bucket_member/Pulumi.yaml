name: bucket-member
runtime: yaml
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
  ada:
    type: influxdb:User
    properties:
      name: ada
  adaReadsSignals:
    type: influxdb:BucketMember
    properties:
      bucketId: ${signals.id}
      userId: ${ada.id}
      role: member
