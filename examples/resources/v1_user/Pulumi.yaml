name: v1_user
runtime: yaml
config:
  grafanaPassword:
    type: string
    secret: true
resources:
  grafana:
    type: influxdb:v1:User
    properties:
      name: grafana
      password: ${grafanaPassword}
