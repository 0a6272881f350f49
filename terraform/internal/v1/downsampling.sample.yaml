kind: v1_downsampling
server: v1
config:
  database: ${v1_retention_policy.database}
  name: ${name}
  source_policy: autogen
  target_policy: ${v1_retention_policy.name}
  every: 10m
more:
  backfill: forever
edit: {lateness: 20m}
requests: 19 5 17
listed: INFLUXQL SHOW CONTINUOUS QUERIES
shown: INFLUXQL SHOW CONTINUOUS QUERIES => results.0.series.#(name=="${v1_retention_policy.database}")
inputs:
  - set: {every: 7m}
    shows: time(7m)
  - set: {aggregates: [sum]}
    shows: sum(*)
  - set: {measurements: [boiler]}
    shows: autogen.boiler
  - set: {keep_field_names: true}
    shows: keepFieldNames
  - set: {fields: [{source: heat, aggregate: max, target: hottest}]}
    shows: max(heat::field) AS hottest
  - set: {lateness: 25m}
    shows: RESAMPLE FOR 40m
  - set: {backfill: 11d}
unsent:
  stamp_at: its one allowed value is the default
