package influx

import "time"

// A HeldField is a field that has points in a store.
type HeldField struct {
	Measurement, Field string
	// Oldest is the time of its first point, or on InfluxDB 1 of its measurement's.
	Oldest time.Time
	// Active tells that it has a point since the time that was asked about.
	Active bool
}
