variable "site" {
  default = "Hall \"B\""
}

output "filter" {
  value = "filter(fn: (r) => r.site == ${provider::influxdb::flux_string(var.site)})"
}
