kind: telegraf_config
server: v2
config:
  org_id: ${org}
  name: ${name}
  config: "[[inputs.cpu]]"
more:
  label_ids: ["${label.id}"]
edit: {description: edited}
requests: 2 1 1
listed: GET /api/v2/telegrafs?orgID=${org}
shown: GET /api/v2/telegrafs/${id}
inputs:
  - set: {description: Described}
  - set: {name: "${name}x"}
  - set: {config: "[[inputs.mem]]"}
