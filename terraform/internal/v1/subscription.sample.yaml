kind: v1_subscription
server: v1
config:
  database: ${v1_database.name}
  retention_policy: autogen
  name: ${name}
  mode: ALL
  destinations: ["http://ann:${secret}@127.0.0.1:1"]
requests: 3 3
listed: INFLUXQL SHOW SUBSCRIPTIONS
inputs:
  - set: {mode: ANY}
    shows: '"${name}","ANY"'
  - set: {destinations: ["http://127.0.0.1:1/${name}"]}
