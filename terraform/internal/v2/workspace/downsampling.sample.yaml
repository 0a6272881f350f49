kind: downsampling
server: v2
config:
  org_id: ${org}
  name: ${name}
  source_bucket_id: ${bucket.id}
  target_bucket_id: ${bucket#2.id}
  every: 24h
more:
  backfill: forever
edit: {lateness: 20m}
requests: 8 3 5
listed: GET /api/v2/tasks?orgID=${org}
shown: GET /api/v2/tasks/${id}
inputs:
  - set: {name: "${name}x"}
  - set: {every: 36h}
    shows: "aggregateWindow(every: 36h"
  - set: {aggregates: [max]}
    shows: "fn: max"
  - set: {measurements: [boiler]}
    shows: ^(?:boiler)
  - set: {lateness: 25m}
    shows: "d: 85m"
  - set: {backfill: 11d}
    shows: 'backfill\":\"11d'
