name: v1_grant
runtime: yaml
config:
  grafanaPassword:
    type: string
    secret: true
resources:
  telegraf:
    type: influxdb:v1:Database
    properties:
      name: telegraf
  grafana:
    type: influxdb:v1:User
    properties:
      name: grafana
      password: ${grafanaPassword}
  dashboards:
    type: influxdb:v1:Grant
    properties:
      user: ${grafana.name}
      database: ${telegraf.name}
      privilege: READ
