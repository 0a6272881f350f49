name: v1_subscription
runtime: yaml
config:
  kapacitorUrl:
    type: string
    secret: true
resources:
  telegraf:
    type: influxdb:v1:Database
    properties:
      name: telegraf
  kapacitor:
    type: influxdb:v1:Subscription
    properties:
      database: ${telegraf.name}
      retentionPolicy: autogen
      name: kapacitor
      mode: ALL
      destinations:
        - ${kapacitorUrl}
