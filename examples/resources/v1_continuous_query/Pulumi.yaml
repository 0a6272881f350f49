name: v1_continuous_query
runtime: yaml
resources:
  telegraf:
    type: influxdb:v1:Database
    properties:
      name: telegraf
  oneYear:
    type: influxdb:v1:RetentionPolicy
    properties:
      database: ${telegraf.name}
      name: one_year
      retention: 365d
  hourlyCpu:
    type: influxdb:v1:ContinuousQuery
    properties:
      database: ${telegraf.name}
      name: hourly_cpu
      query: SELECT mean(usage_user) INTO ${oneYear.name}.cpu FROM cpu GROUP BY time(1h), *
      resampleFor: 2h
