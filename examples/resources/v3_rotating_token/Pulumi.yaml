name: v3-rotating-token
runtime: yaml
resources:
  telegraf:
    type: influxdb:v3:RotatingToken
    properties:
      name: telegraf
      rotateAfter: 90d
      overlap: 7d
      expiry: 120d
outputs:
  telegrafToken: ${telegraf.token}
