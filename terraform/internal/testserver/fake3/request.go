package fake3

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

type request struct {
	*http.Request
	text string
}

func (r request) parameter(name string) string {
	if !r.URL.Query().Has(name) {
		refuse(http.StatusBadRequest, "serde error: missing field `%s`", name)
	}
	return r.URL.Query().Get(name)
}

func (r request) json() document {
	if r.Header.Get("Content-Type") != "application/json" {
		refuse(http.StatusUnsupportedMediaType, "unacceptable content-type, expected: application/json")
	}
	if !gjson.Valid(r.text) {
		malformed("EOF while parsing a value")
	}
	return document{gjson.Parse(r.text)}
}

// document reads JSON as strictly as the server does: unknown keys pass, wrong types do not.
type document struct{ gjson.Result }

func malformed(format string, arguments ...any) {
	refuse(http.StatusBadRequest, "serde json error: "+format, arguments...)
}

func wrongType(value gjson.Result, expected string) {
	found := map[gjson.Type]string{gjson.Null: "null", gjson.String: "string " + value.Raw, gjson.Number: "integer `" + value.Raw + "`"}
	malformed("invalid type: %s, expected %s", found[value.Type], expected)
}

func (d document) required(key string) gjson.Result {
	if !d.Get(key).Exists() {
		malformed("missing field `%s`", key)
	}
	return d.Get(key)
}

func (d document) given(key string) bool { return d.Get(key).Type != gjson.Null }

func (d document) text(key string) string {
	if d.required(key).Type != gjson.String {
		wrongType(d.Get(key), "a string")
	}
	return d.Get(key).Str
}

func (d document) list(key string) []gjson.Result {
	if !d.required(key).IsArray() {
		wrongType(d.Get(key), "a sequence")
	}
	return d.Get(key).Array()
}

func (d document) texts(key string) []string {
	texts := []string{}
	for _, element := range d.list(key) {
		texts = append(texts, element.Str)
	}
	return texts
}

func (d document) variant(key string, allowed ...string) string {
	text := d.text(key)
	if !slices.Contains(allowed, text) {
		malformed("unknown variant `%s`, expected one of `%s`", text, strings.Join(allowed, "`, `"))
	}
	return text
}

// number names the Rust type, because errors do.
func (d document) number(key, rustType string, otherwise uint64) uint64 {
	switch value := d.Get(key); {
	case !value.Exists():
		return otherwise
	case value.Type != gjson.Number:
		wrongType(value, rustType)
	case value.Num < 0:
		malformed("invalid value: integer `%s`, expected %s", value.Raw, rustType)
	}
	return d.Get(key).Uint()
}

// retention is in nanoseconds, or nil for unlimited.
func (d document) retention() *uint64 {
	value := d.Get("retention_period")
	if value.Type == gjson.Null {
		return nil
	} else if value.Type != gjson.String {
		wrongType(value, "a duration")
	}
	nanoseconds, ok := humanTime(value.Str)
	if !ok {
		malformed("invalid value: string %s, expected a duration", value.Raw)
	}
	return &nanoseconds
}

// retention reads the routes that set a retention with POST and clear it with DELETE.
func (r request) retention() *uint64 {
	if r.Method == http.MethodDelete {
		return nil
	}
	nanoseconds, ok := humanTime(r.parameter("duration"))
	if !ok {
		refuse(http.StatusBadRequest, "Cannot parse the given human time: expected number at 0")
	}
	return &nanoseconds
}

const (
	day  = 24 * time.Hour
	year = 365*day + 6*time.Hour
)

var (
	humanTerm  = regexp.MustCompile(`([0-9]+)([a-zA-Z]+) *`)
	humanUnits = map[string]time.Duration{
		"ns": 1, "us": time.Microsecond, "ms": time.Millisecond, "s": time.Second, "m": time.Minute, "h": time.Hour,
		"d": day, "w": 7 * day, "M": 2630016 * time.Second, "y": year,
	}
)

func humanTime(text string) (nanoseconds uint64, ok bool) {
	for _, term := range humanTerm.FindAllStringSubmatch(text, -1) {
		count, err := strconv.ParseUint(term[1], 10, 64)
		if err != nil || humanUnits[term[2]] == 0 {
			return 0, false
		}
		nanoseconds += count * uint64(humanUnits[term[2]])
	}
	return nanoseconds, text != "" && humanTerm.ReplaceAllString(text, "") == ""
}

// tombstone is the deletion state of a database or a table.
type tombstone struct {
	deleted bool
	purgeAt time.Time
}

// bury deletes softly, which frees the name, or moves the purge of what is already deleted.
func (t *tombstone) bury(r request, name *string) reply {
	now, when := time.Now().UTC(), r.URL.Query().Get("hard_delete_at")
	purgeAt, named := map[string]time.Time{"": now.Add(3 * day), "default": now.Add(3 * day), "now": now, "never": {}}[when]
	if !named {
		var err error
		if purgeAt, err = time.Parse(time.RFC3339, when); err != nil {
			refuse(http.StatusBadRequest, "Cannot parse the timestamp: input contains invalid characters")
		}
	}
	if t.deleted && when == "" {
		refuse(http.StatusConflict, "attempted to delete resource that was already deleted")
	} else if !t.deleted {
		*name = fmt.Sprintf("%s-%s", *name, now.Format("20060102T150405"))
	}
	t.deleted, t.purgeAt = true, purgeAt
	return done
}

func (t *tombstone) describe(row object) object {
	row["deleted"] = t.deleted
	if !t.purgeAt.IsZero() {
		row["hard_deletion_time"] = t.purgeAt.Format(time.RFC3339)
	}
	return row
}
