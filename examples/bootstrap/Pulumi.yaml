name: bootstrap
runtime: yaml
description: Takes a new InfluxDB 2 to scoped tokens and Grafana access in one run.
config:
  url:
    type: string
  adminPassword:
    type: string
    secret: true
  grafanaPassword:
    type: string
    secret: true
resources:
  # A new server has no credentials to give.
  anonymous:
    type: pulumi:providers:influxdb
    properties:
      url: ${url}
  setup:
    type: influxdb:Setup
    properties:
      username: admin
      password: ${adminPassword}
      org: IoT
      bucket: scratch
      retention: 1d
    options:
      provider: ${anonymous}

  # Everything else goes through a provider that holds the new operator token.
  operator:
    type: pulumi:providers:influxdb
    properties:
      url: ${url}
      token: ${setup.token}
  signals:
    type: influxdb:Bucket
    properties:
      orgId: ${setup.orgId}
      name: signals
      retention: 90d
    options:
      provider: ${operator}
  sensors:
    type: influxdb:Authorization
    properties:
      orgId: ${setup.orgId}
      description: Sensors write signals
      writeBucketIds:
        - ${signals.id}
    options:
      provider: ${operator}
  reports:
    type: influxdb:Authorization
    properties:
      orgId: ${setup.orgId}
      description: Reports read signals
      readBucketIds:
        - ${signals.id}
    options:
      provider: ${operator}

  # Grafana's InfluxQL mode names a database, and logs in with a username and password.
  telemetry:
    type: influxdb:Dbrp
    properties:
      orgId: ${setup.orgId}
      bucketId: ${signals.id}
      database: telemetry
    options:
      provider: ${operator}
  grafana:
    type: influxdb:LegacyAuthorization
    properties:
      orgId: ${setup.orgId}
      username: grafana
      password: ${grafanaPassword}
      readBucketIds:
        - ${signals.id}
    options:
      provider: ${operator}
outputs:
  operatorToken: ${setup.token}
  sensorToken: ${sensors.token}
  reportToken: ${reports.token}
  grafanaDatabase: ${telemetry.database}
  grafanaUser: ${grafana.username}
