name: v1_database
runtime: yaml
resources:
  telegraf:
    type: influxdb:v1:Database
    properties:
      name: telegraf
  scratch:
    type: influxdb:v1:Database
    properties:
      name: scratch
      forceDestroy: true
