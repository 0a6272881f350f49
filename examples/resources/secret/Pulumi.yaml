name: secret
runtime: yaml
config:
  weatherApiKey:
    type: string
    secret: true
resources:
  iot:
    type: influxdb:Organization
    properties:
      name: IoT
  weather:
    type: influxdb:Secret
    properties:
      orgId: ${iot.id}
      key: WEATHER_API_KEY
      value: ${weatherApiKey}
