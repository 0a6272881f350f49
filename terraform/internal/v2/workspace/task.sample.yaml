kind: task
server: v2
config:
  org_id: ${org}
  flux: |-
    option task = {name: "${name}", every: 24h}
    buckets()
more:
  label_ids: ["${label.id}"]
  status: inactive
edit: {description: edited}
requests: 4 1 1
listed: GET /api/v2/tasks?orgID=${org}
shown: GET /api/v2/tasks/${id}
inputs:
  - set: {description: Described}
  - set: {status: inactive}
  - set:
      flux: |-
        option task = {name: "${name}", every: 36h}
        buckets()
    shows: '"every":"36h"'
