name: dbrp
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
  telemetry:
    type: influxdb:Dbrp
    properties:
      orgId: ${iot.id}
      bucketId: ${signals.id}
      database: telemetry
      retentionPolicy: autogen
      default: true
