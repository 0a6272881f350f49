package check

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime/debug"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/seriesops/pulumi-influxdb/provider/internal/cli"
)

const mostInput = 128 << 20

func readPlan(stdin io.Reader) (plan, error) {
	if cli.IsTerminal(stdin) {
		return plan{}, notAPlan("there is no input")
	}
	// PowerShell redirects as UTF-16, with a byte-order mark.
	text, err := readText(transform.NewReader(stdin, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return plan{}, fmt.Errorf("reading the plan: %w", err)
	}
	if len(text) > mostInput {
		return plan{}, fmt.Errorf("the plan is larger than the limit of %d MiB: "+
			"check it in parts, with Pulumi's --target or Terraform's -target", mostInput>>20)
	}
	text = bytes.TrimSpace(text)
	if !json.Valid(text) || text[0] != '{' {
		return plan{}, notAPlan(whyUnreadable(text))
	}
	top := topLevel(text)
	has := func(key string) bool { return top[key] != nil }
	switch {
	case has("format_version") && (has("planned_values") || has("resource_changes")):
		if !knownFormat.Match(top["format_version"]) {
			return plan{}, notAPlan("the plan's format_version is not 0 or 1, and needs a newer influxdb-check")
		}
		return decode(text, terraformPlan.convert)
	case has("steps") || has("changeSummary") || has("duration") || has("diagnostics") && !has("format_version"):
		return decode(text, pulumiPreview.convert)
	case has("deployment") || has("checkpoint") || has("terraform_version") || has("format_version"):
		return plan{}, notAPlan("the input is a state, which says nothing of what will change")
	}
	return plan{}, notAPlan("the input is JSON, but not a plan")
}

// readText stops one byte after the limit. A large input goes into one buffer, since a growing one is in memory twice.
func readText(input io.Reader) ([]byte, error) {
	const large = mostInput / 4
	start, err := io.ReadAll(io.LimitReader(input, large))
	if err != nil || len(start) < large {
		return start, err
	}
	debug.FreeOSMemory()
	text := make([]byte, mostInput+1)
	copy(text, start)
	rest, err := io.ReadFull(input, text[large:])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return text[:large+rest], err
}

// topLevel has the text of each entry that tells what kind of document a valid JSON object is.
func topLevel(text []byte) map[string][]byte {
	top := map[string][]byte{
		"format_version": nil, "planned_values": nil, "resource_changes": nil, "terraform_version": nil,
		"steps": nil, "changeSummary": nil, "duration": nil, "diagnostics": nil, "deployment": nil, "checkpoint": nil,
	}
	c := cursor{text: text}
	for key := range c.entries() {
		value := c.skip()
		if _, tells := top[string(key)]; tells {
			top[string(key)] = value
		}
	}
	return top
}

// ignored spares the copy of a value whose key alone matters.
type ignored struct{}

func (*ignored) UnmarshalJSON([]byte) error { return nil }

func decode[T any](text []byte, convert func(T) plan) (plan, error) {
	if err := checkShape(text, reflect.TypeFor[T]()); err != nil {
		return plan{}, notAPlan(err.Error())
	}
	var document T
	if json.Unmarshal(text, &document) != nil {
		return plan{}, notAPlan("the input is not as Pulumi, Terraform or OpenTofu writes it")
	}
	return convert(document), nil
}

// whyUnreadable takes what is no JSON object. It quotes nothing, since a plan holds secrets.
func whyUnreadable(text []byte) string {
	switch {
	case len(text) == 0:
		return "the input is empty, so the command before the pipe may have failed"
	case bytes.HasPrefix(text, []byte("PK")):
		return "the input is a binary plan file"
	case bytes.IndexByte(text, 0) >= 0:
		return "the input is not UTF-8, nor UTF-16 with a byte-order mark"
	case text[0] != '{':
		return "the input does not start with a JSON object, " +
			"so it may be text for people, or have messages mixed in by 2>&1"
	}
	syntax, isSyntax := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(ignored)))
	switch {
	case isSyntax && strings.HasSuffix(syntax.Error(), "after top-level value"):
		return "the input goes on after its first object, as the events of `plan -json` and `up --json` do, " +
			"or messages mixed in by 2>&1"
	case isSyntax && syntax.Offset >= int64(len(text)):
		return "the input is cut off"
	}
	return "the input is not valid JSON, so lines may have been wrapped or edited"
}

func notAPlan(cause string) error {
	return errors.New(cause + ". Pipe in the output of one of:\n" +
		"  pulumi preview --json\n" +
		"  pulumi destroy --preview-only --json\n" +
		"  tofu show -json PLAN (or terraform), after `plan -out PLAN`")
}
