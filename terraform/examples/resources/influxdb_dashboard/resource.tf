resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_dashboard" "plant" {
  org_id = influxdb_organization.iot.id
  name   = "Plant"
  cells = [{
    name   = "Temperature"
    width  = 8
    height = 4
    view = jsonencode({
      type     = "xy"
      geom     = "line"
      position = "overlaid"
      axes = {
        x = {
          label = "Time"
        }
        y = {
          label = "Degrees"
        }
      }
      queries = [{
        text     = <<-EOT
          from(bucket: "signals") |> range(start: v.timeRangeStart) |> filter(fn: (r) => r._field == "temperature")
        EOT
        editMode = "advanced"
      }]
    })
    }, {
    name   = "On call"
    x      = 8
    width  = 4
    height = 4
    view = jsonencode({
      type = "markdown"
      note = "Above 90 degrees, call the control room."
    })
  }]
}
