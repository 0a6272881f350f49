resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_template_stack" "plant" {
  org_id = influxdb_organization.iot.id
  name   = "plant"
  parameters = {
    bucket = "signals"
  }
  template = <<-EOT
    apiVersion: influxdata.com/v2alpha1
    kind: Bucket
    metadata:
      name: raw
    spec:
      name:
        envRef:
          key: bucket
      retentionRules:
        - type: expire
          everySeconds: 604800
    ---
    apiVersion: influxdata.com/v2alpha1
    kind: Variable
    metadata:
      name: line
    spec:
      type: constant
      values: [north, south]
  EOT
}

resource "influxdb_authorization" "sensors" {
  org_id           = influxdb_organization.iot.id
  write_bucket_ids = [influxdb_template_stack.plant.object_ids["Bucket/raw"]]
}
