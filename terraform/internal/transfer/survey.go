package transfer

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv1"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/lineprotocol"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// A survey is what the source holds of a slice.
type survey struct {
	parts   []scan.Part
	tagKeys map[string]bool
	// sample has some of the series, each as likely as any other.
	sample [][]scan.Tag
	seen   int
	// unspellable is a tag that the target's lines cannot carry, if there is one.
	unspellable *scan.Tag
}

const sampleSize = 4096

func (s *store) survey(ctx context.Context, slice scan.Slice, target lineprotocol.Dialect) (found *survey, err error) {
	found = &survey{tagKeys: map[string]bool{}}
	found.parts, err = s.surveyInHalves(ctx, slice, func(tags []scan.Tag) { found.see(tags, target) })
	for _, part := range found.parts {
		for _, key := range part.TagKeys {
			found.tagKeys[key] = true
		}
	}
	return found, err
}

// surveyInHalves gets past the limits that InfluxDB 1 and 2 can set on a statement.
func (s *store) surveyInHalves(ctx context.Context, slice scan.Slice, see func([]scan.Tag)) ([]scan.Part, error) {
	parts, err := s.Survey(ctx, slice, see)
	seam, canCut := slice.Time.Seam(time.Second)
	if !influxv1.IsOverLimit(err) || !canCut {
		return parts, err
	}
	before, after := slice.Time.Cut(seam)
	older, err := s.surveyInHalves(ctx, slice.During(before), see)
	if err != nil {
		return nil, err
	}
	newer, err := s.surveyInHalves(ctx, slice.During(after), see)
	return append(older, newer...), err
}

// surveyShards has parts whose fields keep to one shard each, so that a shard between two others shows as empty.
func (s *store) surveyShards(ctx context.Context, slice scan.Slice) (parts []scan.Part, err error) {
	parts, err = s.surveyInHalves(ctx, slice, func([]scan.Tag) {})
	seam, spansShards := slice.Time.Seam(s.shard)
	if err != nil || !spansShards || (&survey{parts: parts}).values() == 0 {
		return parts, err
	}
	before, after := slice.Time.Cut(seam)
	older, err := s.surveyShards(ctx, slice.During(before))
	if err != nil {
		return nil, err
	}
	newer, err := s.surveyShards(ctx, slice.During(after))
	return append(older, newer...), err
}

func (s *survey) see(tags []scan.Tag, target lineprotocol.Dialect) {
	for _, tag := range tags {
		s.tagKeys[tag.Key] = true
		if !spellsTag(target, tag) {
			s.unspellable = &tag
		}
	}
	s.seen++
	if len(s.sample) < sampleSize {
		s.sample = append(s.sample, slices.Clone(tags))
	} else if at := rand.N(s.seen); at < sampleSize {
		s.sample[at] = slices.Clone(tags)
	}
}

func spellsTag(dialect lineprotocol.Dialect, tag scan.Tag) bool {
	return dialect.Spells(tag.Key) && dialect.Spells(tag.Value)
}

func (s *survey) values() (sum int64) {
	for _, part := range s.parts {
		sum += part.Values()
	}
	return sum
}

// counted leaves the estimates out of the values. It is zero only if they are.
func (s *survey) counted() (sum int64) {
	for _, part := range s.parts {
		for _, field := range part.Fields {
			if !field.Estimated {
				sum += field.Values
			}
		}
	}
	return sum
}

func (s *survey) span() scan.Range {
	span := scan.Never
	for _, part := range s.parts {
		span = span.With(part.Span())
	}
	return span
}

// fields has each field's counts in the order of time.
func (s *survey) fields() map[string][]scan.FieldCount {
	byName := map[string][]scan.FieldCount{}
	for _, part := range s.parts {
		for _, count := range part.Fields {
			byName[count.Field] = append(byName[count.Field], count)
		}
	}
	return byName
}
