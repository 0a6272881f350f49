// Package conformance holds only tests. TestEveryKind derives each kind's tests from its Spec and from the sample
// beside its file, whose format sample_test.go defines. The others put the whole provider under faults.
package conformance
