# An organization for a team, with a bucket, an owner and a member
resource "influxdb_organization" "payments" {
  name = "Payments"
}

resource "influxdb_bucket" "metrics" {
  org_id    = influxdb_organization.payments.id
  name      = "metrics"
  retention = "90d"
}

resource "influxdb_user" "ada" {
  name = "ada"
}

resource "influxdb_organization_member" "ada_in_payments" {
  org_id  = influxdb_organization.payments.id
  user_id = influxdb_user.ada.id
  role    = "owner"
}

resource "influxdb_user" "grace" {
  name = "grace"
}

resource "influxdb_organization_member" "grace_in_payments" {
  org_id  = influxdb_organization.payments.id
  user_id = influxdb_user.grace.id
  role    = "member"
}
