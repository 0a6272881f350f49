package review

import (
	"index/suffixarray"
	"regexp"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// redact is influx.Redact for many messages, in place. It gives each only the secrets that it may hold, since a large
// plan has as many secrets as findings.
func redact(messages, secrets []string) {
	index := indexOf(messages)
	suspects := make([][]string, len(messages))
	for _, secret := range slices.Compact(slices.Sorted(slices.Values(secrets))) {
		for _, i := range index.mayHold(secret) {
			suspects[i] = append(suspects[i], secret)
		}
	}
	for i, message := range messages {
		messages[i] = influx.Redact(message, suspects[i])
	}
}

// messageIndex finds a text among messages without reading them.
type messageIndex struct {
	text *suffixarray.Index
	// starts has the place of each message in the text.
	starts []int
}

func indexOf(messages []string) messageIndex {
	var text []byte
	var starts []int
	for _, message := range messages {
		starts = append(starts, len(text))
		text = append(text, message+"\n"...)
	}
	return messageIndex{suffixarray.New(text), starts}
}

// plainPart matches what JSON, Go and URLs all write as it is, and so is in every spelling of a secret.
var plainPart = regexp.MustCompile(`[A-Za-z0-9]+`)

// mayHold lists the messages that have the rarest plain part of a secret.
func (x messageIndex) mayHold(secret string) (messages []int) {
	places := x.starts
	if parts := plainPart.FindAllString(secret, -1); len(parts) > 0 {
		places = x.rarest(parts)
	}
	for _, place := range places {
		next, _ := slices.BinarySearch(x.starts, place+1)
		messages = append(messages, next-1)
	}
	slices.Sort(messages)
	return slices.Compact(messages)
}

// rarest returns the places of one of the parts. It asks for few at first, as a common part has very many.
func (x messageIndex) rarest(parts []string) []int {
	for most := 1; ; most *= 2 {
		for _, part := range parts {
			if places := x.text.Lookup([]byte(part), most); len(places) < most {
				return places
			}
		}
	}
}
