name: v3-operator-token
runtime: yaml
config:
  serverUrl:
    type: string
resources:
  anonymous:
    type: pulumi:providers:influxdb
    properties:
      url: ${serverUrl}
  first:
    type: influxdb:v3:OperatorToken
    options:
      provider: ${anonymous}
  admin:
    type: pulumi:providers:influxdb
    properties:
      url: ${serverUrl}
      token: ${first.token}
  signals:
    type: influxdb:v3:Database
    properties:
      name: signals
    options:
      provider: ${admin}
outputs:
  operatorToken: ${first.token}
