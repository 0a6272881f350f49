kind: v1_continuous_query
server: v1
config:
  database: ${v1_database.name}
  name: ${name}
  query: SELECT mean(v) INTO hourly FROM raw GROUP BY time(1h)
requests: 5 2
listed: INFLUXQL SHOW CONTINUOUS QUERIES
mark: '["${name}",'
inputs:
  - set: {query: "SELECT max(v) INTO peak_${name} FROM raw GROUP BY time(1h)"}
    shows: peak_${name}
  - set: {resample_every: 30m, resample_for: 2h}
    shows: ${name} ON ${v1_database.name} RESAMPLE EVERY 30m FOR 2h
rejected: {query: "SELECT mean(v) INTO hourly FROM raw GROUP BY time(1h) fill(sideways)"}
