output "week" {
  value = provider::influxdb::duration_seconds("7d") # 604800
}
