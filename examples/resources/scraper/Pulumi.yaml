name: scraper
runtime: yaml
config:
  metricsUrl:
    type: string
resources:
  iot:
    type: influxdb:Organization
    properties:
      name: IoT
  metrics:
    type: influxdb:Bucket
    properties:
      orgId: ${iot.id}
      name: metrics
      retention: 7d
      forceDestroy: true
  gateway:
    type: influxdb:Scraper
    properties:
      orgId: ${iot.id}
      name: Gateway
      url: ${metricsUrl}
      bucketId: ${metrics.id}
