variable "admin_password" {
  type      = string
  sensitive = true
}

resource "influxdb_setup" "first" {
  username  = "admin"
  password  = var.admin_password
  org       = "IoT"
  bucket    = "signals"
  retention = "30d"
}
