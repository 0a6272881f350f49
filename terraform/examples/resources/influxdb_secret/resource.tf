variable "weather_api_key" {
  type      = string
  sensitive = true
}

resource "influxdb_organization" "iot" {
  name = "IoT"
}

resource "influxdb_secret" "weather" {
  org_id = influxdb_organization.iot.id
  key    = "WEATHER_API_KEY"
  value  = var.weather_api_key
}
