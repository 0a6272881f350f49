name: legacy-authorization
runtime: yaml
config:
  grafanaPassword:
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
  grafana:
    type: influxdb:LegacyAuthorization
    properties:
      orgId: ${iot.id}
      username: grafana
      password: ${grafanaPassword}
      description: InfluxQL queries from Grafana
      readBucketIds:
        - ${signals.id}
