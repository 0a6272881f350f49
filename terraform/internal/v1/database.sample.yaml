kind: v1_database
server: v1
config:
  name: ${name}
requests: 3 2
listed: INFLUXQL SHOW DATABASES
point: POST /write?db=${name} probe value=1
points: INFLUXQL SELECT * FROM ${name}..probe
