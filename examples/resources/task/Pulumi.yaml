name: task
runtime: yaml
description: Hourly means in a second bucket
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
  hourly:
    type: influxdb:Bucket
    properties:
      orgId: ${iot.id}
      name: hourly
      retention: forever
  downsample:
    type: influxdb:Task
    properties:
      orgId: ${iot.id}
      description: Keeps hourly means after the raw signals expire
      flux: |
        option task = {name: "hourly-mean", every: 1h, offset: 5m}

        from(bucketID: "${signals.id}")
            |> range(start: -task.every)
            |> aggregateWindow(every: 1h, fn: mean)
            |> to(bucketID: "${hourly.id}")
