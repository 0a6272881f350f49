name: others
runtime: yaml
config:
  two_url: {type: string}
  two_token: {type: string}
  home_id: {type: string}
  cloud_url: {type: string}
  cloud_token: {type: string}
  cloud_org_id: {type: string}
  three_url: {type: string}
  enterprise_url: {type: string}
  enterprise_token: {type: string}
  dedicated_url: {type: string}
  dedicated_token: {type: string}
  dedicated_account_id: {type: string}
  dedicated_cluster_id: {type: string}
variables:
  secret:
    fn::secret: Throwaway-value-1
resources:
  first:
    type: influxdb:Setup
    properties:
      username: admin
      password: ${secret}
      org: IoT
      bucket: signals
      retention: 30d
  two:
    type: pulumi:providers:influxdb
    properties:
      url: ${two_url}
      token: ${two_token}
  importedByName:
    type: influxdb:Bucket
    properties:
      orgId: ${home_id}
      name: by-name
      retentionPeriod: 0
    options:
      provider: ${two}
      import: home/by-name
  importedUser:
    type: influxdb:User
    properties:
      name: by-hand
    options:
      provider: ${two}
      import: by-hand
  cloud:
    type: pulumi:providers:influxdb
    properties:
      url: ${cloud_url}
      token: ${cloud_token}
  explicit:
    type: influxdb:Bucket
    properties:
      orgId: ${cloud_org_id}
      name: signals
      schemaType: explicit
    options:
      provider: ${cloud}
  air:
    type: influxdb:MeasurementSchema
    properties:
      orgId: ${cloud_org_id}
      bucketId: ${explicit.id}
      name: air
      columns:
        - name: time
          type: timestamp
        - name: line
          type: tag
        - name: temperature
          type: field
          dataType: float
    options:
      provider: ${cloud}
  latestScript:
    type: influxdb:Script
    properties:
      name: latest
      description: The newest reading of each series in a bucket
      script: 'from(bucket: params.bucket) |> range(start: -1d) |> last()'
    options:
      provider: ${cloud}
  anonymous:
    type: pulumi:providers:influxdb
    properties:
      url: ${three_url}
  operator:
    type: influxdb:v3:OperatorToken
    options:
      provider: ${anonymous}
  three:
    type: pulumi:providers:influxdb
    properties:
      url: ${three_url}
      token: ${operator.token}
  signals:
    type: influxdb:v3:Database
    properties:
      name: signals
      retention: 30d
    options:
      provider: ${three}
  climate:
    type: influxdb:v3:Table
    properties:
      database: ${signals.name}
      name: climate
      tags: [site, room]
      fields:
        temperature: float64
        occupied: bool
    options:
      provider: ${three}
  rooms:
    type: influxdb:v3:DistinctValueCache
    properties:
      database: ${signals.name}
      table: ${climate.name}
      name: rooms
      columns: [site, room]
      maxCardinality: 10000
      maxAge: 7d
    options:
      provider: ${three}
  latest:
    type: influxdb:v3:LastValueCache
    properties:
      database: ${signals.name}
      table: ${climate.name}
      name: latest
      keyColumns: [site, room]
      valueColumns: [temperature]
      valueCount: 5
      ttl: 1h
    options:
      provider: ${three}
  heartbeatPlugin:
    type: influxdb:v3:PluginFile
    properties:
      path: heartbeat.py
      content: |
        def process_scheduled_call(influxdb3_local, call_time, args=None):
            influxdb3_local.info(call_time, args)
    options:
      provider: ${three}
  heartbeat:
    type: influxdb:v3:Trigger
    properties:
      database: ${signals.name}
      name: heartbeat
      pluginFile: ${heartbeatPlugin.path}
      specification: every:5m
      arguments:
        site: berlin
    options:
      provider: ${three}
  telegraf:
    type: influxdb:v3:Token
    properties:
      name: telegraf
      expiry: 90d
    options:
      provider: ${three}
  # A century, because the frozen state must never become due.
  rotating:
    type: influxdb:v3:RotatingToken
    properties:
      name: gateways
      rotateAfter: 36000d
      overlap: 3d
      expiry: 36100d
      keepers:
        generation: first
    options:
      provider: ${three}
  history:
    type: influxdb:v3:Database
    properties:
      name: history
    options:
      provider: ${three}
  rollup:
    type: influxdb:v3:Downsampling
    properties:
      name: hourly
      sourceDatabase: ${signals.name}
      targetDatabase: ${history.name}
      every: 1h
      aggregates: [mean, sum]
      backfill: forever
    options:
      provider: ${three}
  archive:
    type: influxdb:v3:Database
    properties:
      name: archive
    options:
      provider: ${three}
  namedRollup:
    type: influxdb:v3:Downsampling
    properties:
      name: daily
      sourceDatabase: ${signals.name}
      targetDatabase: ${archive.name}
      every: 1d
      lateness: 17m
      measurements: [climate, power]
      stampAt: end
      fields:
        - {source: temperature, aggregate: max, target: peak}
    options:
      provider: ${three}
  enterprise:
    type: pulumi:providers:influxdb
    properties:
      url: ${enterprise_url}
      token: ${enterprise_token}
  packages:
    type: influxdb:v3:PluginPackages
    properties:
      packages: [humanize==4.12.3, requests]
    options:
      provider: ${enterprise}
  reader:
    type: influxdb:v3:RotatingToken
    properties:
      name: reader
      permissions: ["db:*:read"]
    options:
      provider: ${enterprise}
  dedicated:
    type: pulumi:providers:influxdb
    properties:
      url: ${dedicated_url}
      token: ${dedicated_token}
      accountId: ${dedicated_account_id}
      clusterId: ${dedicated_cluster_id}
  dedicatedSignals:
    type: influxdb:v3:DedicatedDatabase
    properties:
      name: signals
      retention: 365d
      forceDestroy: true
      maxTables: 100
      partitionTemplate:
        - type: tag
          value: site
        - type: time
          value: "%Y-%m"
    options:
      provider: ${dedicated}
  dedicatedClimate:
    type: influxdb:v3:DedicatedTable
    properties:
      database: ${dedicatedSignals.name}
      name: climate
      forceDestroy: true
      partitionTemplate:
        - type: bucket
          value: sensor
          buckets: 50
        - type: time
          value: "%Y-%m-%d"
    options:
      provider: ${dedicated}
  dedicatedTelegraf:
    type: influxdb:v3:DedicatedToken
    properties:
      description: Telegraf writes signals
      permissions:
        - action: write
          database: ${dedicatedSignals.name}
    options:
      provider: ${dedicated}
