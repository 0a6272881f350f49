name: dashboard
runtime: yaml
resources:
  iot:
    type: influxdb:Organization
    properties:
      name: IoT
  plant:
    type: influxdb:Dashboard
    properties:
      orgId: ${iot.id}
      name: Plant
      cells:
        - name: Temperature
          width: 8
          height: 4
          view:
            fn::toJSON:
              type: xy
              geom: line
              position: overlaid
              axes:
                x: {label: Time}
                y: {label: Degrees}
              queries:
                - text: 'from(bucket: "signals") |> range(start: v.timeRangeStart) |> filter(fn: (r) => r._field == "temperature")'
                  editMode: advanced
        - name: On call
          x: 8
          width: 4
          height: 4
          view:
            fn::toJSON:
              type: markdown
              note: Above 90 degrees, call the control room.
