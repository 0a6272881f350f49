package rotation

import (
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
)

// Schedule holds the attributes that a rotating token has beyond a plain one.
type Schedule struct {
	RotateAfter       types.String `tfsdk:"rotate_after"`
	Overlap           types.String `tfsdk:"overlap"`
	Keepers           types.Map    `tfsdk:"keepers"`
	TokenID           types.String `tfsdk:"token_id"`
	IssuedAt          types.String `tfsdk:"issued_at"`
	RotatesAt         types.String `tfsdk:"rotates_at"`
	OlderTokens       types.Map    `tfsdk:"older_tokens"`
	OlderFingerprints types.Map    `tfsdk:"older_fingerprints"`
}

const defaultOverlap = "7d"

var none = types.StringValue("")

// withSchedule uses maps of strings rather than a list of objects, which protocol 5 could not serve.
func withSchedule(s schema.Schema) schema.Schema {
	texts := func(description string) schema.MapAttribute {
		return schema.MapAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: description}
	}
	s.Attributes["rotate_after"] = attrs.Duration(
		attrs.Optional("How old the token may get, such as `90d`, before the next run makes a new one. "+
			"Nothing happens between runs. If it is left out, the token is never rotated for its age."),
		time.Second,
	)
	s.Attributes["overlap"] = attrs.Duration(
		attrs.Defaulted(defaultOverlap, "How long an older token keeps working after a rotation has replaced it. "+
			"The first run after that deletes it. A change applies to the older tokens too, "+
			"so `0s` revokes them all at once. Defaults to `"+defaultOverlap+"`."),
		0,
	)
	s.Attributes["keepers"] = schema.MapAttribute{
		Optional:            true,
		ElementType:         types.StringType,
		MarkdownDescription: "Any keys and values. Changing them rotates the token in the next run.",
	}
	s.Attributes["token"] = attrs.Secret(
		attrs.Computed(
			"The current token's value. After an import it is empty until the first rotation, unless the server shows it.",
		),
	)
	s.Attributes["token_id"] = attrs.Computed(
		"What identifies the current token on the server. It is empty if a refresh found that token deleted.",
	)
	s.Attributes["issued_at"] = attrs.Computed(
		"When the current token was made, in RFC 3339 form. Its age counts from here.",
	)
	s.Attributes["rotates_at"] = attrs.Computed(
		"When a rotation is due, in RFC 3339 form, or empty without `rotate_after`.",
	)
	s.Attributes["older_tokens"] = texts(
		"The older tokens that still exist, as a map from each one's former `token_id` to the end of its overlap, " +
			"in RFC 3339 form.",
	)
	s.Attributes["older_fingerprints"] = texts(
		"A short digest of each older token's value, by which the provider recognises its own token, " +
			"so that it never deletes it.",
	)
	return s
}

// Lifetime is how long a token must work at least: until its rotation, and for the overlap. Unknown parts count as
// zero.
func (s Schedule) Lifetime() time.Duration {
	if s.Overlap.IsNull() {
		s.Overlap = types.StringValue(defaultOverlap)
	}
	return attrs.DurationOf(s.RotateAfter) + attrs.DurationOf(s.Overlap)
}

func timeOf(text string) time.Time {
	moment, _ := time.Parse(time.RFC3339Nano, text) // Only attrs.Time writes these.
	return moment
}

func (s *Schedule) setRotatesAt() {
	switch {
	case s.RotateAfter.IsNull():
		s.RotatesAt = none
	case attrs.Known(s.RotateAfter, s.IssuedAt):
		s.RotatesAt = attrs.Time(timeOf(s.IssuedAt.ValueString()).Add(attrs.DurationOf(s.RotateAfter)))
	default:
		s.RotatesAt = types.StringUnknown()
	}
}

// issue starts a token's age. No two of a series have the same time, however coarse the clock, since keys are made of
// it.
func (s *Schedule) issue(now time.Time, previous types.String) {
	now = now.Truncate(time.Millisecond)
	if last := timeOf(previous.ValueString()); !now.After(last) && last.Sub(now) < time.Second {
		now = last.Add(time.Millisecond)
	}
	s.IssuedAt = attrs.Time(now)
	s.setRotatesAt()
}

type olderToken struct {
	until       time.Time
	fingerprint string
}

func (s Schedule) older() map[string]olderToken {
	older, prints := map[string]olderToken{}, attrs.Entries(s.OlderFingerprints)
	for id, until := range attrs.Entries(s.OlderTokens) {
		older[id] = olderToken{timeOf(until), prints[id]}
	}
	return older
}

// olderUnder is older with the ends that another overlap gives them.
func (s Schedule) olderUnder(overlap types.String) map[string]olderToken {
	older := s.older()
	for id, t := range older {
		older[id] = olderToken{t.until.Add(attrs.DurationOf(overlap) - attrs.DurationOf(s.Overlap)), t.fingerprint}
	}
	return older
}

// setOlder leaves unknown the end of a token that is yet to be succeeded, which is zero.
func (s *Schedule) setOlder(older map[string]olderToken) {
	ends, prints := map[string]attr.Value{}, map[string]string{}
	for id, t := range older {
		ends[id], prints[id] = attrs.Time(t.until), t.fingerprint
		if t.until.IsZero() {
			ends[id] = types.StringUnknown()
		}
	}
	s.OlderTokens, s.OlderFingerprints = types.MapValueMust(types.StringType, ends), attrs.StringMap(prints)
}
