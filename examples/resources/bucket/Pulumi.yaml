name: bucket
runtime: yaml
description: Buckets with and without a retention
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
      description: Raw readings
      retention: 7d
  archive:
    type: influxdb:Bucket
    properties:
      orgId: ${iot.id}
      name: archive
      retention: forever
