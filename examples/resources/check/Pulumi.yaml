name: check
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
