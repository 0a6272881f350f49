apiVersion: influxdata.com/v2alpha1
kind: Label
metadata:
  name: plant
spec:
  name: Plant é
  color: '#326BBA'
---
apiVersion: influxdata.com/v2alpha1
kind: Bucket
metadata:
  name: raw
spec:
  name: signals
  associations:
    - {kind: Label, name: plant}
  retentionRules:
    - everySeconds: 604800
      type: expire
---
apiVersion: influxdata.com/v2alpha1
kind: Variable
metadata:
  name: line
spec:
  name: line
  description: Production line
  type: constant
  values: [north, south]
---
apiVersion: influxdata.com/v2alpha1
kind: Dashboard
metadata:
  name: overview
spec:
  name: Overview
  associations:
    - {kind: Label, name: plant}
  charts:
    - {kind: Markdown, name: Notes, width: 4, height: 2, note: Call the control room}
---
apiVersion: influxdata.com/v2alpha1
kind: CheckThreshold
metadata:
  name: hot
spec:
  every: 1m
  statusMessageTemplate: too hot
  thresholds:
    - {level: CRIT, type: greater, value: 90.5}
  query: |
    from(bucket: "signals")
      |> range(start: -1m)
      |> filter(fn: (r) => r._field == "temperature")
---
apiVersion: influxdata.com/v2alpha1
kind: NotificationEndpointHTTP
metadata:
  name: pager
spec:
  type: bearer
  method: POST
  url: http://127.0.0.1:1/alerts
  token:
    secretRef: {key: pager-token}
---
apiVersion: influxdata.com/v2alpha1
kind: NotificationRule
metadata:
  name: critical
spec:
  endpointName: pager
  every: 1h
  statusRules:
    - currentLevel: CRIT
---
apiVersion: influxdata.com/v2alpha1
kind: Telegraf
metadata:
  name: gateway
spec:
  config: |
    [[inputs.cpu]]
---
apiVersion: influxdata.com/v2alpha1
kind: Task
metadata:
  name: hourly
spec:
  every: 1h
  query: |
    from(bucket: "signals") |> range(start: -1h) |> mean()
