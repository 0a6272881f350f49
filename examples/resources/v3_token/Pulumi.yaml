name: v3-token
runtime: yaml
resources:
  telegraf:
    type: influxdb:v3:Token
    properties:
      name: telegraf
      expiry: 90d
outputs:
  telegrafToken: ${telegraf.token}
