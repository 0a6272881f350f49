// Package conformance holds only tests: those of the whole provider under faults, made by a loopback proxy in front of
// each generation's test server.
package conformance
