package influxv1

import (
	"errors"
	"strings"
	"unicode"

	"github.com/influxdata/influxql"
)

var (
	ident = influxql.QuoteIdent
	text  = influxql.QuoteString
)

// CheckText refuses a name or password that InfluxQL cannot carry. The error never repeats the text.
func CheckText(value string) error {
	switch {
	case value == "":
		return errors.New("it must not be empty")
	case strings.ContainsAny(value, "\r\x00"):
		return errors.New("it has a carriage return or a NUL, which InfluxQL cannot carry: remove it")
	}
	return nil
}

// CheckStorageName refuses what cannot name a database or a retention policy, each of which is a folder on the server.
func CheckStorageName(name string) error {
	const longest = 255
	switch {
	case name == "." || name == ".." || strings.ContainsAny(name, `/\`):
		return errors.New(`the server makes a folder of it, so it cannot be . or .. or hold / or \: choose another name`)
	case strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }):
		return errors.New("it has a line break, a tab or another unprintable character, which the server rejects: " +
			"remove it")
	case len(name) > longest:
		return errors.New("it is longer than 255 bytes, which the server rejects: shorten it")
	}
	return CheckText(name)
}

// CheckPassword refuses what the server could not store in full.
func CheckPassword(password string) error {
	const longest = 72
	if len(password) > longest {
		return errors.New("it is longer than the 72 bytes that the server's password hash covers: shorten it")
	}
	return CheckText(password)
}
