name: downsampling-chosen-fields
runtime: yaml
description: Chosen fields, each with its own aggregate and name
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
  billing:
    type: influxdb:Bucket
    properties:
      orgId: ${iot.id}
      name: billing
      retention: forever
  quarterHours:
    type: influxdb:Downsampling
    properties:
      name: quarter-hours
      orgId: ${iot.id}
      sourceBucketId: ${raw.id}
      targetBucketId: ${billing.id}
      every: 15m
      lateness: 1h
      measurements: [meter]
      fields:
        - source: kwh
          aggregate: sum
          target: kwh
        - source: kw
          aggregate: max
          target: peak_kw
