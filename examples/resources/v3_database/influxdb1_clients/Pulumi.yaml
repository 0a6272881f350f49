name: v3-database-influxdb1-clients
runtime: yaml
description: A database for each retention policy that clients of InfluxDB 1 name
resources:
  defaultPolicy:
    type: influxdb:v3:Database
    properties:
      name: telegraf
      retention: 14d
  oneYearPolicy:
    type: influxdb:v3:Database
    properties:
      name: telegraf/one_year
      retention: 365d
