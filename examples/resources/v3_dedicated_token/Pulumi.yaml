name: v3-dedicated-token
runtime: yaml
resources:
  signals:
    type: influxdb:v3:DedicatedDatabase
    properties:
      name: signals
      retention: 365d
      forceDestroy: true
  telegraf:
    type: influxdb:v3:DedicatedToken
    properties:
      description: Telegraf writes signals
      permissions:
        - action: write
          database: ${signals.name}
outputs:
  telegrafToken: ${telegraf.token}
