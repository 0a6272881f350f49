name: notification_endpoint
runtime: yaml
config:
  webhookUrl:
    type: string
  webhookToken:
    type: string
    secret: true
resources:
  iot:
    type: influxdb:Organization
    properties:
      name: IoT
  onCall:
    type: influxdb:NotificationEndpoint
    properties:
      orgId: ${iot.id}
      name: On call
      http:
        url: ${webhookUrl}
        token: ${webhookToken}
