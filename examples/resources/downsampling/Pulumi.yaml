name: downsampling
runtime: yaml
description: The hourly mean and maximum of every field
resources:
  iot:
    type: influxdb:Organization
    properties:
      name: IoT
  raw:
    type: influxdb:Bucket
    properties:
      orgId: ${iot.id}
      name: raw
      retention: 7d
  history:
    type: influxdb:Bucket
    properties:
      orgId: ${iot.id}
      name: history
      retention: forever
  hourly:
    type: influxdb:Downsampling
    properties:
      name: hourly
      orgId: ${iot.id}
      sourceBucketId: ${raw.id}
      targetBucketId: ${history.id}
      every: 1h
      aggregates: [mean, max]
      backfill: forever
