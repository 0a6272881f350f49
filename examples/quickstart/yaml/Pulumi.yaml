name: ${PROJECT}
description: ${DESCRIPTION}
runtime: yaml
template:
  description: An organization, a bucket and a token that may write to it, in YAML
  config:
    influxdb:url:
      description: The address of an InfluxDB 2, such as http://localhost:8086
    influxdb:token:
      description: An operator token of that server
      secret: true
packages:
  influxdb:
    source: influxdb
    version: 2.1.0
    pluginDownloadURL: github://api.github.com/seriesops/pulumi-influxdb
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
      retention: 7d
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
