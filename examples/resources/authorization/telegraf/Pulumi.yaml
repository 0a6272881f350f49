name: authorization-telegraf
runtime: yaml
description: A token with which Telegraf fetches its configuration and writes
resources:
  iot:
    type: influxdb:Organization
    properties:
      name: IoT
  hosts:
    type: influxdb:Bucket
    properties:
      orgId: ${iot.id}
      name: hosts
      retention: 30d
  agents:
    type: influxdb:TelegrafConfig
    properties:
      orgId: ${iot.id}
      name: Hosts
      config: |
        [[inputs.cpu]]

        [[outputs.influxdb_v2]]
          urls = ["$${INFLUX_URL}"]
          token = "$${INFLUX_TOKEN}"
          organization = "${iot.name}"
          bucket = "${hosts.name}"
  telegraf:
    type: influxdb:Authorization
    properties:
      orgId: ${iot.id}
      description: Telegraf on the hosts
      writeBucketIds:
        - ${hosts.id}
      permissions:
        - action: read
          resource:
            type: telegrafs
            id: ${agents.id}
            orgId: ${iot.id}
outputs:
  configUrl: ${agents.url}
  influxToken: ${telegraf.token}
