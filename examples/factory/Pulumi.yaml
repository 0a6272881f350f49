name: factory
runtime: yaml
description: A plant's edge server, which alerts on raw readings and sends their means to a hub.
config:
  hubUrl:
    type: string
  hubToken:
    type: string
    secret: true
  webhookUrl:
    type: string
resources:
  # The hub keeps the means for good. Every other resource is on the edge server, through the default provider.
  hub:
    type: pulumi:providers:influxdb
    properties:
      url: ${hubUrl}
      token: ${hubToken}
  company:
    type: influxdb:Organization
    options:
      provider: ${hub}
    properties:
      name: Company
  history:
    type: influxdb:Bucket
    options:
      provider: ${hub}
    properties:
      orgId: ${company.id}
      name: history
      retention: forever
  uplinkToken:
    type: influxdb:Authorization
    options:
      provider: ${hub}
    properties:
      orgId: ${company.id}
      description: Lets the plant write its means
      writeBucketIds:
        - ${history.id}

  # Storage
  plant:
    type: influxdb:Organization
    properties:
      name: Plant
  ovens:
    type: influxdb:Label
    properties:
      orgId: ${plant.id}
      name: ovens
  raw:
    type: influxdb:Bucket
    properties:
      orgId: ${plant.id}
      name: raw
      retention: 7d
  downsampled:
    type: influxdb:Bucket
    properties:
      orgId: ${plant.id}
      name: downsampled
      retention: 90d
  downsample:
    type: influxdb:Task
    properties:
      orgId: ${plant.id}
      flux: |
        option task = {name: "Hourly means", every: 1h, offset: 5m}

        from(bucketID: "${raw.id}")
            |> range(start: -task.every)
            |> aggregateWindow(every: task.every, fn: mean, createEmpty: false)
            |> to(bucketID: "${downsampled.id}")

  # Gateways load one configuration with a shared token, and each writes with its own.
  agent:
    type: influxdb:TelegrafConfig
    properties:
      orgId: ${plant.id}
      name: Gateways
      config: |
        [[inputs.temp]]

        [[outputs.influxdb_v2]]
          urls = ["$${EDGE_URL}"]
          token = "$${GATEWAY_TOKEN}"
          organization = "${plant.name}"
          bucket = "${raw.name}"
  agentReader:
    type: influxdb:Authorization
    properties:
      orgId: ${plant.id}
      description: Reads the gateways' configuration
      permissions:
        - action: read
          resource:
            type: telegrafs
            id: ${agent.id}
            orgId: ${plant.id}
  gateway01: {type: influxdb:Authorization, properties: {orgId: "${plant.id}", description: Gateway 01, writeBucketIds: ["${raw.id}"]}}
  gateway02: {type: influxdb:Authorization, properties: {orgId: "${plant.id}", description: Gateway 02, writeBucketIds: ["${raw.id}"]}}
  gateway03: {type: influxdb:Authorization, properties: {orgId: "${plant.id}", description: Gateway 03, writeBucketIds: ["${raw.id}"]}}
  gateway04: {type: influxdb:Authorization, properties: {orgId: "${plant.id}", description: Gateway 04, writeBucketIds: ["${raw.id}"]}}
  gateway05: {type: influxdb:Authorization, properties: {orgId: "${plant.id}", description: Gateway 05, writeBucketIds: ["${raw.id}"]}}
  gateway06: {type: influxdb:Authorization, properties: {orgId: "${plant.id}", description: Gateway 06, writeBucketIds: ["${raw.id}"]}}
  gateway07: {type: influxdb:Authorization, properties: {orgId: "${plant.id}", description: Gateway 07, writeBucketIds: ["${raw.id}"]}}
  gateway08: {type: influxdb:Authorization, properties: {orgId: "${plant.id}", description: Gateway 08, writeBucketIds: ["${raw.id}"]}}
  gateway09: {type: influxdb:Authorization, properties: {orgId: "${plant.id}", description: Gateway 09, writeBucketIds: ["${raw.id}"]}}
  gateway10: {type: influxdb:Authorization, properties: {orgId: "${plant.id}", description: Gateway 10, writeBucketIds: ["${raw.id}"]}}
  gateway11: {type: influxdb:Authorization, properties: {orgId: "${plant.id}", description: Gateway 11, writeBucketIds: ["${raw.id}"]}}
  gateway12: {type: influxdb:Authorization, properties: {orgId: "${plant.id}", description: Gateway 12, writeBucketIds: ["${raw.id}"]}}
  gateway13: {type: influxdb:Authorization, properties: {orgId: "${plant.id}", description: Gateway 13, writeBucketIds: ["${raw.id}"]}}
  gateway14: {type: influxdb:Authorization, properties: {orgId: "${plant.id}", description: Gateway 14, writeBucketIds: ["${raw.id}"]}}
  gateway15: {type: influxdb:Authorization, properties: {orgId: "${plant.id}", description: Gateway 15, writeBucketIds: ["${raw.id}"]}}
  gateway16: {type: influxdb:Authorization, properties: {orgId: "${plant.id}", description: Gateway 16, writeBucketIds: ["${raw.id}"]}}
  gateway17: {type: influxdb:Authorization, properties: {orgId: "${plant.id}", description: Gateway 17, writeBucketIds: ["${raw.id}"]}}
  gateway18: {type: influxdb:Authorization, properties: {orgId: "${plant.id}", description: Gateway 18, writeBucketIds: ["${raw.id}"]}}
  gateway19: {type: influxdb:Authorization, properties: {orgId: "${plant.id}", description: Gateway 19, writeBucketIds: ["${raw.id}"]}}
  gateway20: {type: influxdb:Authorization, properties: {orgId: "${plant.id}", description: Gateway 20, writeBucketIds: ["${raw.id}"]}}

  # The alert
  overheating:
    type: influxdb:Check
    properties:
      orgId: ${plant.id}
      name: Overheating
      every: 1m
      query: 'from(bucketID: "${raw.id}") |> range(start: -1m) |> filter(fn: (r) => r._field == "temp")'
      statusMessageTemplate: $${r.host} is at $${r.temp} degrees
      thresholds:
        - level: CRIT
          type: greater
          value: 90
      labelIds:
        - ${ovens.id}
  controlRoom:
    type: influxdb:NotificationEndpoint
    properties:
      orgId: ${plant.id}
      name: Control room
      http:
        url: ${webhookUrl}
  callControlRoom:
    type: influxdb:NotificationRule
    properties:
      orgId: ${plant.id}
      name: Call the control room
      endpointId: ${controlRoom.id}
      every: 1m
      offset: 10s
      statusRules:
        - currentLevel: CRIT

  overview:
    type: influxdb:Dashboard
    properties:
      orgId: ${plant.id}
      name: Ovens
      labelIds:
        - ${ovens.id}
      cells:
        - name: Temperature
          width: 12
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
                - text: 'from(bucket: "${raw.name}") |> range(start: v.timeRangeStart) |> filter(fn: (r) => r._field == "temp")'
                  editMode: advanced

  # Replication, whose queue bridges an outage of the hub
  uplink:
    type: influxdb:RemoteConnection
    properties:
      orgId: ${plant.id}
      name: Hub
      url: ${hubUrl}
      token: ${uplinkToken.token}
      remoteOrgId: ${company.id}
  meansToHub:
    type: influxdb:Replication
    properties:
      orgId: ${plant.id}
      name: Means to the hub
      remoteId: ${uplink.id}
      localBucketId: ${downsampled.id}
      remoteBucketId: ${history.id}
      maxQueueSizeBytes: 4294967296
outputs:
  configUrl: ${agent.url}
  configToken: ${agentReader.token}
  gatewayTokens:
    - ${gateway01.token}
    - ${gateway02.token}
    - ${gateway03.token}
    - ${gateway04.token}
    - ${gateway05.token}
    - ${gateway06.token}
    - ${gateway07.token}
    - ${gateway08.token}
    - ${gateway09.token}
    - ${gateway10.token}
    - ${gateway11.token}
    - ${gateway12.token}
    - ${gateway13.token}
    - ${gateway14.token}
    - ${gateway15.token}
    - ${gateway16.token}
    - ${gateway17.token}
    - ${gateway18.token}
    - ${gateway19.token}
    - ${gateway20.token}
