// Package rotation makes a kind of rotating token out of a kind of plain one. Its resource holds a series: the current
// token, and the older ones whose overlap has not ended. The resource's ID stays that of the first.
package rotation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// Series describes a kind of rotating token. T is the plain kind's model, and M embeds a T and a Schedule.
type Series[C, T, M any] struct {
	Name string
	// Plain makes, reads, updates and deletes each token. Whatever its Plan would replace, rotates.
	Plain crud.Spec[C, T]
	// Schema is the plain kind's, with descriptions that suit a series.
	Schema func() schema.Schema
	// Replace names the attributes that all tokens of a series share.
	Replace []string
	// Harmless names the inputs that the plain kind's Attrs lack.
	Harmless []string
	Parts    func(m *M) (*T, *Schedule)
	// Fields finds a token's ID and its value.
	Fields func(t *T) (id, value *types.String)
	// CreatedAt is the server's time of a token's creation.
	CreatedAt func(t T) types.String
	// Description is set if people know a token by another text than its ID.
	Description func(t T) string
	// Point makes the model one of the token with that ID.
	Point func(t *T, id string)

	// Check, if set, refuses a schedule that the tokens cannot keep. Any value may be unknown.
	Check func(config T, schedule Schedule) error
	// Outdated tells why a token must rotate where the plain kind's Plan does not say so, or is empty.
	Outdated func(change *crud.Change[T]) string
	// Renew makes unknown what a new token changes, apart from its value.
	Renew func(config T, plan *T)
	// Mark prepares a new token so that Find knows it by the key, which is no token's ID yet.
	// If the plain kind has an Update, Unmark takes the mark off again.
	Mark   func(t *T, key string)
	Unmark func(t *T, wanted T)
	// Find returns the IDs of the tokens that an older one's ID, or a key, stands for. There is none if it is gone.
	Find func(ctx context.Context, client C, series T, key string) ([]string, error)
	// Switch is set if tokens can be switched off. M then embeds Statuses too.
	Switch *Switch[C, M]

	// OwnToken is the value that the provider runs with. RunsWith is asked about a token whose value was never seen.
	OwnToken func(client C) string
	RunsWith func(ctx context.Context, client C, id string) (bool, error)
}

// Spec is for the generation's Define.
func (s *Series[C, T, M]) Spec() crud.Spec[C, M] {
	plain := s.Plain
	spec := crud.Spec[C, M]{
		Name:   s.Name,
		Schema: s.schema,
		Key:    plain.Key,
		Attrs:  s.attrs(),
		Needs:  plain.Needs,
		Credential: crud.Credential[C, M]{
			Permits:   func(m M) []string { return plain.Credential.Permits(s.plainOf(m)) },
			Role:      s.role,
			Tokens:    func(m M) []string { return slices.Sorted(maps.Keys(s.fingerprints(m))) },
			TokenKind: plain.Name,
		},
		Validate: s.validate,
		Plan:     s.plan,
		Create:   s.create,
		Read:     s.read,
		Update:   s.update,
		Delete:   s.delete,
		Import:   plain.Import,
	}
	if plain.Links.Nested != nil {
		spec.Links.Nested = func(m M) []rules.Link { return plain.Links.Nested(s.plainOf(m)) }
		spec.Links.NestedIn = plain.Links.NestedIn
	}
	return spec
}

func (s *Series[C, T, M]) schema() schema.Schema {
	if s.Switch == nil {
		return withSchedule(s.Schema())
	}
	return withStatuses(withSchedule(s.Schema()))
}

// attrs are the plain kind's. An unknown one plans a rotation, so only the schedule decides unseen what is retired.
func (s *Series[C, T, M]) attrs() crud.Attrs {
	rotates := func(attr *crud.Attr) { attr.Replace, attr.Harmless = false, true }
	replaces := func(attr *crud.Attr) { attr.Replace = true }
	return s.Plain.Attrs.
		With(rotates, slices.Collect(maps.Keys(s.Plain.Attrs))...).
		With(rotates, append(s.Harmless, "keepers")...).
		With(replaces, s.Replace...)
}

func (s *Series[C, T, M]) plainOf(m M) T {
	t, _ := s.Parts(&m)
	return *t
}

func (s *Series[C, T, M]) scheduleOf(m M) Schedule {
	_, schedule := s.Parts(&m)
	return *schedule
}

func (s *Series[C, T, M]) idOf(t T) string {
	id, _ := s.Fields(&t)
	return id.ValueString()
}

// describe names one token of the series in a message. The ID is empty for one that was deleted by hand.
func (s *Series[C, T, M]) describe(m M, id string) string {
	var description string
	if s.Description != nil {
		description = s.Description(s.plainOf(m))
	}
	switch {
	case description != "" && id != "":
		return fmt.Sprintf("the token %q (ID %s)", description, id)
	case description != "" || id != "":
		return fmt.Sprintf("the token %q", cmp.Or(description, id))
	}
	return "the token"
}

// token is the plain kind's model of one token of the series.
func (s *Series[C, T, M]) token(m M, id string) T {
	t := s.plainOf(m)
	s.Point(&t, id)
	if _, value := s.Fields(&t); value.Equal(none) {
		*value = types.StringNull()
	}
	return t
}

func (s *Series[C, T, M]) current(m M) T { return s.token(m, s.scheduleOf(m).TokenID.ValueString()) }

// hold makes a token the current one of the series with that ID.
func (s *Series[C, T, M]) hold(m *M, seriesID string, t T) {
	held, schedule := s.Parts(m)
	*held, schedule.TokenID = t, types.StringValue(s.idOf(t))
	s.Point(held, seriesID)
	_, value := s.Fields(held)
	*value = types.StringValue(value.ValueString())
}

// nextKey marks the next token. It follows from state alone, so that a run finds what a failed one has made.
func (s *Series[C, T, M]) nextKey(m M) string {
	id := s.idOf(s.plainOf(m))
	return fmt.Sprintf("%s-%.8s", id, rules.Digest(id+s.scheduleOf(m).IssuedAt.ValueString()))
}

// fingerprints has an entry for each token that clients may hold, which is empty if its value was never seen.
func (s *Series[C, T, M]) fingerprints(m M) map[string]string {
	t, schedule := s.Parts(&m)
	_, value := s.Fields(t)
	all := schedule.older()
	delete(all, s.nextKey(m))
	prints := map[string]string{}
	for id, older := range all {
		prints[id] = older.fingerprint
	}
	if id := schedule.TokenID.ValueString(); id != "" {
		prints[id] = fingerprint(value.ValueString())
	}
	return prints
}

func fingerprint(value string) string {
	if value == "" {
		return ""
	}
	return rules.Digest(value)
}

func (s *Series[C, T, M]) runsWith(ctx context.Context, client C, id, known string) (bool, error) {
	if known != "" {
		return known == fingerprint(s.OwnToken(client)), nil
	}
	own, err := s.RunsWith(ctx, client, id)
	return own, unlessGone(err)
}

func (s *Series[C, T, M]) role(ctx context.Context, client C, m M) (string, error) {
	prints := s.fingerprints(m)
	for _, id := range slices.Sorted(maps.Keys(prints)) {
		if own, err := s.runsWith(ctx, client, id, prints[id]); err != nil {
			return "", err
		} else if own {
			return "the resource that manages the token that the provider runs with", nil
		}
	}
	return "", nil
}

func unlessGone(err error) error {
	if errors.Is(err, influx.ErrNotFound) {
		return nil
	}
	return err
}
