package rules

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Code names the cause of a finding, for people to search for. Once released, it never changes.
type Code string

const (
	// InvalidInput: an input is malformed, or does not go with another.
	InvalidInput Code = "invalid-input"
	// RequestFailed: the server could not be reached, or answered with an error.
	RequestFailed Code = "request-failed"
	// ObjectGone: the step is for an object that the server does not have.
	ObjectGone Code = "object-gone"
	// Unanswered: the server did not say what a rule asked, so the apply decides.
	Unanswered Code = "unanswered"
)

// Severity is what a finding means for its step.
type Severity int

const (
	// Refuse stops the step.
	Refuse Severity = iota
	// Skip leaves the object alone, and lets the step succeed.
	Skip
	// Warn lets the step go ahead.
	Warn
	// Unknown is no verdict. The provider goes ahead, as it asks again when it knows more. influxdb-check reports it.
	Unknown
)

// Harm is what a step costs that goes ahead.
type Harm int

const (
	NoHarm Harm = iota
	DeletesPoints
	ExpiresPoints
	BreaksCredential
	MayBeRefused
	Failing
)

// Finding is what a rule has found. A pointer to it is the error of a refused step.
//
// Its texts have users' names in double quotes, and attributes and types in backticks, to be respelled for the engine.
type Finding struct {
	Code     Code
	Severity Severity
	Harm     Harm
	// Attribute is the top-level attribute to blame, if there is one.
	Attribute string
	// Title heads a warning.
	Title string
	// Message and Remedy have no final full stop. A Remedy in lower case goes on from the Message after a colon.
	// One of several lines starts on a line of its own.
	Message, Remedy string
	// Stores are those whose points the finding is about.
	Stores []Store
	// Unverified marks a refusal that stands only because the server could not be asked.
	Unverified bool
	// Question is what the rule was to find out. Check sets it.
	Question string
	Cause    error
}

func (f *Finding) Error() string {
	first, _ := utf8.DecodeRuneInString(f.Remedy)
	switch {
	case f.Remedy == "":
		return f.Message
	case unicode.IsLower(first):
		return f.Message + ": " + f.Remedy
	case strings.Contains(f.Remedy, "\n"):
		return f.Message + ".\n" + f.Remedy
	}
	return f.Message + ". " + f.Remedy
}

// WithFullStop ends a message, unless it goes on after a colon with lines of their own, such as a command to paste.
func WithFullStop(message string) string {
	if strings.HasSuffix(message, ".") || strings.Contains(message, ":\n") {
		return message
	}
	return message + "."
}

func (f *Finding) Unwrap() error { return f.Cause }

// Blame refuses an attribute. The message continues a sentence that starts with the attribute's name.
func Blame(code Code, attribute, format string, arguments ...any) Finding {
	cause := fmt.Errorf(format, arguments...)
	return Finding{Code: code, Attribute: attribute, Message: "`" + attribute + "` " + cause.Error(), Cause: cause}
}

// Inconclusive turns a failure into an Unknown finding, for a question that need not be answered for the step to be
// safe.
func Inconclusive(err error) error {
	if err == nil {
		return nil
	}
	finding := FindingOf(err)
	if finding.Severity != Unknown {
		finding.Code, finding.Severity = Unanswered, Unknown
	}
	return &finding
}

// Err is the finding as an error.
func (f Finding) Err() error { return &f }

func (f Finding) withRemedy(format string, arguments ...any) Finding {
	f.Remedy = fmt.Sprintf(format, arguments...)
	return f
}

// found is the result of a rule with one finding.
func found(finding Finding) ([]Finding, error) { return []Finding{finding}, nil }
