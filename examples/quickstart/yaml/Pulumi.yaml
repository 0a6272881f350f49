name: quickstart
description: An organization, a bucket and a token that may write to it, in YAML
runtime: yaml
resources:
  org:
    type: influxdb:Organization
    name: IoT
    properties:
      name: IoT
      description: IoT organization
  signals:
    type: influxdb:Bucket
    properties:
      orgId: ${org.id}
      name: signals
      retentionPeriod: 604800
  sensors:
    type: influxdb:Authorization
    properties:
      orgId: ${org.id}
      writeBucketIds:
        - ${signals.id}
outputs:
  orgId: ${org.id}
  bucketId: ${signals.id}
  token: ${sensors.token}
