kind: v1_grant
server: v1
config:
  user: ${v1_user.name}
  database: ${v1_database.name}
  privilege: READ
edit: {privilege: ALL}
requests: 3 2 2
listed: INFLUXQL SHOW GRANTS FOR ${v1_user.name}
mark: '"${v1_database.name}","READ"'
inputs:
  - set: {privilege: WRITE}
client:
  login: ${v1_user.name}:${secret}
  asks: GET /query?db=${v1_database.name}&q=SHOW+MEASUREMENTS
