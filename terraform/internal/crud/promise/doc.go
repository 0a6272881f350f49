// Package promise holds the rules that keep the provider's promises, one to a file. They decide from plain values, so a
// plan, an apply and a review of someone else's plan all reach the same verdict.
package promise

// Object names one thing on a server.
type Object struct {
	// Kind is a Spec's name, such as "bucket".
	Kind, ID string
}
