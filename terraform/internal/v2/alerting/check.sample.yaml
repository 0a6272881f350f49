kind: check
server: v2
config:
  org_id: ${org}
  name: ${name}
  every: 24h
  query: 'from(bucket: "_tasks") |> range(start: -1h) |> filter(fn: (r) => r._field == "load")'
  deadman: {level: WARN, time_since: 5m, stale_time: 2d}
more:
  label_ids: ["${label.id}"]
  status: inactive
edit: {description: edited}
requests: 5 3 2
listed: GET /api/v2/checks?limit=100&orgID=${org}
shown: GET /api/v2/checks/${id}
inputs:
  - set: {description: Described}
  - set: {name: "${name}x"}
  - set: {status: inactive}
  - set: {every: 36h, offset: 17s, status_message_template: Silent, tags: {team: night}}
  - set:
      query: 'from(bucket: "_monitoring") |> range(start: -1h)'
    shows: _monitoring
  - set:
      deadman: {level: INFO, time_since: 7m, stale_time: 3d}
    shows: [INFO, '"timeSince":"7m', '"staleTime":"3d']
  - set:
      deadman: null
      thresholds:
        - {level: CRIT, type: greater, value: 90.5}
        - {level: INFO, type: range, min: 10.5, max: 20.5, within: true}
    shows: [CRIT, greater, '"value":90.5', '"min":10.5', '"max":20.5', '"within":true']
