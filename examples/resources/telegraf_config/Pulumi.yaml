name: telegraf_config
runtime: yaml
resources:
  iot:
    type: influxdb:Organization
    properties:
      name: IoT
  signals:
    type: influxdb:Bucket
    properties:
      orgId: ${iot.id}
      name: signals
  gateways:
    type: influxdb:TelegrafConfig
    properties:
      orgId: ${iot.id}
      name: Gateways
      config: |
        [[inputs.cpu]]

        # The agent fills in the variables from its environment.
        [[outputs.influxdb_v2]]
          urls = ["$${INFLUX_URL}"]
          token = "$${INFLUX_TOKEN}"
          organization = "${iot.name}"
          bucket = "${signals.name}"
outputs:
  configUrl: ${gateways.url}
