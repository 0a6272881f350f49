name: notification_rule
runtime: yaml
config:
  slackUrl:
    type: string
    secret: true
resources:
  iot:
    type: influxdb:Organization
    properties:
      name: IoT
  slack:
    type: influxdb:NotificationEndpoint
    properties:
      orgId: ${iot.id}
      name: Slack
      slack:
        url: ${slackUrl}
  ovenAlerts:
    type: influxdb:NotificationRule
    properties:
      orgId: ${iot.id}
      name: Oven alerts
      endpointId: ${slack.id}
      every: 1m
      offset: 10s
      tags:
        team: ovens
      statusRules:
        - currentLevel: CRIT
        - currentLevel: OK
          previousLevel: CRIT
      channel: "#ovens"
      messageTemplate: "$${r._check_name}: $${r._message}"
