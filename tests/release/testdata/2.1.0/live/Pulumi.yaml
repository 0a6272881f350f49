name: live
runtime: yaml
config:
  influxdb:org: {value: home}
  listener_url: {type: string}
  one_url: {type: string}
  one_username: {type: string}
  one_password: {type: string}
  home_id: {type: string}
  imported_bucket_id: {type: string}
  imported_token_id: {type: string}
variables:
  secret:
    fn::secret: Throwaway-value-1
  secretUrl:
    fn::secret: ${listener_url}
resources:
  iot:
    type: influxdb:Organization
    properties:
      name: IoT
      description: Sensors on the factory floor
  signals:
    type: influxdb:Bucket
    properties:
      orgId: ${iot.id}
      name: signals
      description: Raw readings
      retention: 7d
      labelIds:
        - ${plantA.id}
  archive:
    type: influxdb:Bucket
    properties:
      orgId: ${iot.id}
      name: archive
      retention: forever
  sensors:
    type: influxdb:Authorization
    properties:
      orgId: ${iot.id}
      description: Lets the sensors write their readings
      writeBucketIds:
        - ${signals.id}
  viewer:
    type: influxdb:Authorization
    properties:
      orgId: ${iot.id}
      description: Reads every dashboard of the organization
      permissions:
        - action: read
          resource:
            type: dashboards
            orgId: ${iot.id}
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
  adaOwnsIot:
    type: influxdb:OrganizationMember
    properties:
      orgId: ${iot.id}
      userId: ${ada.id}
      role: owner
  overheating:
    type: influxdb:Check
    properties:
      orgId: ${iot.id}
      name: Overheating
      every: 1m
      query: 'from(bucket: "${signals.name}") |> range(start: -1m) |> filter(fn: (r) => r._field == "temperature")'
      statusMessageTemplate: The oven is at $${r.temperature} degrees
      tags:
        team: ovens
      thresholds:
        - level: CRIT
          type: greater
          value: 90
        - level: WARN
          type: range
          min: 20
          max: 80
          within: false
  silence:
    type: influxdb:Check
    properties:
      orgId: ${iot.id}
      name: Silent sensors
      every: 1m
      query: 'from(bucket: "${signals.name}") |> range(start: -1h)'
      deadman:
        level: WARN
        timeSince: 5m
        staleTime: 1h
  plant:
    type: influxdb:Dashboard
    properties:
      orgId: ${iot.id}
      name: Plant
      cells:
        - name: Temperature
          width: 8
          height: 4
          view:
            fn::toJSON:
              type: xy
              geom: line
              position: overlaid
              axes:
                x: {label: Time}
                y: {label: Degrees}
              queries:
                - text: 'from(bucket: "signals") |> range(start: v.timeRangeStart) |> filter(fn: (r) => r._field == "temperature")'
                  editMode: advanced
        - name: On call
          x: 8
          width: 4
          height: 4
          view:
            fn::toJSON:
              type: markdown
              note: Above 90 degrees, call the control room.
  telemetry:
    type: influxdb:Dbrp
    properties:
      orgId: ${iot.id}
      bucketId: ${signals.id}
      database: telemetry
      retentionPolicy: autogen
      default: true
  plantA:
    type: influxdb:Label
    properties:
      orgId: ${iot.id}
      name: plant-a
      properties:
        color: "#326BBA"
        description: Everything that belongs to plant A
  grafana:
    type: influxdb:LegacyAuthorization
    properties:
      orgId: ${iot.id}
      username: grafana
      password: ${secret}
      description: InfluxQL queries from Grafana
      readBucketIds:
        - ${signals.id}
  onCall:
    type: influxdb:NotificationEndpoint
    properties:
      orgId: ${iot.id}
      name: On call
      http:
        url: ${listener_url}
        token: ${secret}
  slack:
    type: influxdb:NotificationEndpoint
    properties:
      orgId: ${iot.id}
      name: Slack
      slack:
        url: ${secretUrl}
  ovenAlerts:
    type: influxdb:NotificationRule
    properties:
      orgId: ${iot.id}
      name: Oven alerts
      endpointId: ${slack.id}
      every: 1m
      offset: 10s
      tags:
        team: ovens
      statusRules:
        - currentLevel: CRIT
        - currentLevel: OK
          previousLevel: CRIT
      channel: "#ovens"
      messageTemplate: "$${r._check_name}: $${r._message}"
  hub:
    type: influxdb:RemoteConnection
    properties:
      orgId: ${iot.id}
      name: Hub
      url: ${listener_url}
      token: ${secret}
      remoteOrgId: "0123456789abcdef"
  signalsToHub:
    type: influxdb:Replication
    properties:
      orgId: ${iot.id}
      name: Signals to the hub
      remoteId: ${hub.id}
      localBucketId: ${signals.id}
      remoteBucketName: signals
      maxQueueSizeBytes: 4294967296
      maxAge: 14d
      forceDestroy: true
  metrics:
    type: influxdb:Bucket
    properties:
      orgId: ${iot.id}
      name: metrics
      retention: 7d
      forceDestroy: true
  gateway:
    type: influxdb:Scraper
    properties:
      orgId: ${iot.id}
      name: Gateway
      url: ${listener_url}
      bucketId: ${metrics.id}
  weather:
    type: influxdb:Secret
    properties:
      orgId: ${iot.id}
      key: WEATHER_API_KEY
      value: ${secret}
  hourly:
    type: influxdb:Bucket
    properties:
      orgId: ${iot.id}
      name: hourly
      retention: forever
  downsample:
    type: influxdb:Task
    properties:
      orgId: ${iot.id}
      description: Keeps hourly means after the raw signals expire
      flux: |
        option task = {name: "hourly-mean", every: 1h, offset: 5m}

        from(bucketID: "${signals.id}")
            |> range(start: -task.every)
            |> aggregateWindow(every: 1h, fn: mean)
            |> to(bucketID: "${hourly.id}")
  gateways:
    type: influxdb:TelegrafConfig
    properties:
      orgId: ${iot.id}
      name: Gateways
      config: |
        [[inputs.cpu]]

        # The agent fills in the variables from its environment.
        [[outputs.influxdb_v2]]
          urls = ["$${INFLUX_URL}"]
          token = "$${INFLUX_TOKEN}"
          organization = "${iot.name}"
          bucket = "${signals.name}"
  grace:
    type: influxdb:User
    properties:
      name: grace
      password: ${secret}
      orgId: ${iot.id}
      orgRole: owner
      forceDestroy: true
  plantStack:
    type: influxdb:TemplateStack
    properties:
      orgId: ${iot.id}
      name: plant
      parameters:
        bucket: templated
      template: |
        apiVersion: influxdata.com/v2alpha1
        kind: Bucket
        metadata:
          name: raw
        spec:
          name:
            envRef:
              key: bucket
          retentionRules:
            - type: expire
              everySeconds: 604800
        ---
        apiVersion: influxdata.com/v2alpha1
        kind: Variable
        metadata:
          name: line
        spec:
          type: constant
          values: [north, south]
  plantVariable:
    type: influxdb:Variable
    properties:
      orgId: ${iot.id}
      name: plant
      constants:
        - north
        - south
      selected:
        - north
  source:
    type: influxdb:Variable
    properties:
      orgId: ${iot.id}
      name: source
      description: Any bucket of the organization
      query: 'buckets() |> rename(columns: {name: "_value"})'
  autonamed:
    type: influxdb:Bucket
    properties:
      orgId: ${iot.id}
      retentionPeriod: 86400
  inDefaultOrg:
    type: influxdb:Bucket
    properties:
      name: in-default-org
      retention: 7d
  history:
    type: influxdb:Bucket
    properties:
      orgId: ${iot.id}
      name: history
      retention: forever
  rollup:
    type: influxdb:Downsampling
    properties:
      orgId: ${iot.id}
      name: hourly
      sourceBucketId: ${signals.id}
      targetBucketId: ${history.id}
      every: 1h
      aggregates: [mean, sum]
      backfill: forever
  namedRollup:
    type: influxdb:Downsampling
    properties:
      orgId: ${iot.id}
      name: daily
      sourceBucketId: ${signals.id}
      targetBucketId: ${archive.id}
      every: 1d
      lateness: 17m
      measurements: [climate, power]
      keepFieldNames: true
      stampAt: end
  # A century, because the frozen state must never become due.
  rotating:
    type: influxdb:RotatingAuthorization
    properties:
      orgId: ${iot.id}
      description: Lets the gateways write
      writeBucketIds:
        - ${signals.id}
      rotateAfter: 36000d
      overlap: 3d
      keepers:
        generation: first
  importedBucket:
    type: influxdb:Bucket
    properties:
      orgId: ${home_id}
      name: by-id
      retention: forever
    options:
      import: ${imported_bucket_id}
  importedToken:
    type: influxdb:Authorization
    properties:
      orgId: ${home_id}
      permissions:
        - action: read
          resource:
            type: dashboards
    options:
      import: ${imported_token_id}
  one:
    type: pulumi:providers:influxdb
    properties:
      url: ${one_url}
      username: ${one_username}
      password: ${one_password}
  telegraf:
    type: influxdb:v1:Database
    properties:
      name: telegraf
    options:
      provider: ${one}
  scratch:
    type: influxdb:v1:Database
    properties:
      name: scratch
      forceDestroy: true
    options:
      provider: ${one}
  raw:
    type: influxdb:v1:RetentionPolicy
    properties:
      database: ${telegraf.name}
      name: raw
      retention: 7d
      default: true
      futureWriteLimit: 1d
      pastWriteLimit: 3d
    options:
      provider: ${one}
  archivePolicy:
    type: influxdb:v1:RetentionPolicy
    properties:
      database: ${telegraf.name}
      name: archive
      retention: forever
      shardDuration: 52w
    options:
      provider: ${one}
  oneYear:
    type: influxdb:v1:RetentionPolicy
    properties:
      database: ${telegraf.name}
      name: one_year
      retention: 365d
    options:
      provider: ${one}
  hourlyCpu:
    type: influxdb:v1:ContinuousQuery
    properties:
      database: ${telegraf.name}
      name: hourly_cpu
      query: SELECT mean(usage_user) INTO ${oneYear.name}.cpu FROM cpu GROUP BY time(1h), *
      resampleFor: 2h
    options:
      provider: ${one}
  historyPolicy:
    type: influxdb:v1:RetentionPolicy
    properties:
      database: ${telegraf.name}
      name: history
      retention: forever
    options:
      provider: ${one}
  policyRollup:
    type: influxdb:v1:Downsampling
    properties:
      database: ${telegraf.name}
      name: hourly
      sourcePolicy: ${raw.name}
      targetPolicy: ${historyPolicy.name}
      every: 1h
      aggregates: [mean, sum]
      backfill: forever
    options:
      provider: ${one}
  namedPolicyRollup:
    type: influxdb:v1:Downsampling
    properties:
      database: ${telegraf.name}
      name: daily
      sourcePolicy: ${raw.name}
      targetPolicy: ${archivePolicy.name}
      every: 1d
      lateness: 17m
      measurements: [climate, power]
      fields:
        - {source: temperature, aggregate: max, target: peak}
    options:
      provider: ${one}
  grafanaUser:
    type: influxdb:v1:User
    properties:
      name: grafana
      password: ${secret}
    options:
      provider: ${one}
  dashboards:
    type: influxdb:v1:Grant
    properties:
      user: ${grafanaUser.name}
      database: ${telegraf.name}
      privilege: READ
    options:
      provider: ${one}
  kapacitor:
    type: influxdb:v1:Subscription
    properties:
      database: ${telegraf.name}
      retentionPolicy: autogen
      name: kapacitor
      mode: ALL
      destinations:
        - ${secretUrl}
    options:
      provider: ${one}
  importedDatabase:
    type: influxdb:v1:Database
    properties:
      name: by_hand
    options:
      provider: ${one}
      import: by_hand
