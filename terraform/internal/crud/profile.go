package crud

import (
	"context"
	"math/big"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// Profile reduces an object to what the rules go by. An unknown value counts as empty.
func (k *kind[C, M]) Profile(ctx context.Context, f object.Fields) rules.Profile {
	if len(f) == 0 {
		return rules.Profile{}
	}
	model := sync.OnceValue(func() M {
		m, _ := k.decode(ctx, f) // The operation itself reports a failure.
		return m
	})
	p := rules.Profile{
		Object:   k.objectOf(f),
		Subject:  k.subject(f),
		Name:     f.Text("name"),
		Key:      k.keyValues(f),
		Org:      k.orgOf(f),
		Links:    k.links(f, model),
		Inactive: f.Text(k.spec.Attrs.Named(Status)) == "inactive",
	}
	p.Retention, _ = k.retentionOf(f, p) // One that cannot be read counts as unseen.
	links, credential := &k.spec.Links, &k.spec.Credential
	if partOf := k.spec.Data.PartOf; partOf != nil {
		p.PartOf = partOf(model())
	}
	if links.DeletesWith != nil {
		p.DeletesWith = links.DeletesWith(model())
	}
	if links.CreatesWith != nil {
		p.CreatesWith = links.CreatesWith(model())
	}
	if links.HeldKeys != nil {
		p.HeldKeys = func() []rules.Keyed { return links.HeldKeys(model()) }
	}
	if links.Uses.Find != nil {
		p.Uses = func() []rules.Use { return links.Uses.Find(model()) }
	}
	if links.MinRetention != nil {
		p.MinRetention = func(store rules.Link, retention time.Duration) error {
			return links.MinRetention(model(), store, retention)
		}
	}
	if credential.Permits != nil {
		p.Permits = func() []string { return credential.Permits(model()) }
	}
	if credential.Tokens != nil {
		for _, id := range credential.Tokens(model()) {
			p.Tokens = append(p.Tokens, rules.Object{Kind: credential.TokenKind, ID: id})
		}
	}
	return p
}

func (k *kind[C, M]) Confers(ctx context.Context, c *Connection, f object.Fields) (rights []rules.Object, err error) {
	if k.spec.Links.Confers == nil || len(f) == 0 {
		return nil, nil
	}
	err = k.ask(ctx, c, f, func(client C, m M) (err error) {
		rights, err = k.spec.Links.Confers(ctx, client, m)
		return err
	})
	return rights, err
}

func (k *kind[C, M]) objectOf(f object.Fields) rules.Object {
	return rules.Object{Kind: k.spec.Name, ID: f.Text("id")}
}

// subject names an object in a message: `influxdb_bucket` "signals". The ID follows where it tells more than the
// name, as in `influxdb_authorization` "telegraf" (ID 0123456789abcdef).
func (k *kind[C, M]) subject(f object.Fields) string {
	words := []string{"`" + k.TypeName() + "`"}
	attribute := k.namingAttribute()
	name, id := f.Text(attribute), f.Text("id")
	if name != "" {
		words = append(words, strconv.Quote(name))
	}
	endsKey := len(k.spec.Key) > 0 && k.spec.Key[len(k.spec.Key)-1] == attribute
	nameSuffices := name != "" && k.Is(HasServerID) && endsKey
	// A rotating token's ID is that of its first value, which may be long gone.
	nameSuffices = nameSuffices || name != "" && k.spec.Credential.Tokens != nil
	if id != "" && id != name && !nameSuffices {
		words = append(words, "(ID "+id+")")
	}
	return strings.Join(words, " ")
}

// namingAttribute is the one by which an owner knows an object of the kind. It is empty if there is none.
func (k *kind[C, M]) namingAttribute() string {
	for _, attribute := range []string{"name", "username", "key", "path", "description", "database"} {
		if k.Has(attribute) {
			return attribute
		}
	}
	return ""
}

// keyValues is empty if the kind has no key, or a part is missing.
func (k *kind[C, M]) keyValues(f object.Fields) []string { return textsOf(f, k.spec.Key) }

// textsOf is empty unless all the attributes are given.
func textsOf(f object.Fields, names []string) []string {
	var texts []string
	for _, name := range names {
		if !f.Given(name) {
			return nil
		}
		texts = append(texts, f.Text(name))
	}
	return texts
}

// orgOf is empty for an object that no organization contains, such as a user who is only a member of one.
func (k *kind[C, M]) orgOf(f object.Fields) string {
	if attribute := k.generation.Orgs.Attribute; k.spec.Attrs[attribute].Ref.Within {
		return f.Text(attribute)
	}
	return ""
}

// links lists what the object is known to name.
func (k *kind[C, M]) links(f object.Fields, model func() M) []rules.Link {
	var links []rules.Link
	for _, ref := range k.refs {
		links = append(links, linksOf(ref, f)...)
	}
	if k.Is(HasNestedLinks) && !f[k.spec.Links.NestedIn].IsNull() {
		links = append(links, k.spec.Links.Nested(model())...)
	}
	return links
}

func linksOf(ref rules.Ref, f object.Fields) []rules.Link {
	under := textsOf(f, ref.Under)
	if len(under) < len(ref.Under) {
		return nil
	}
	var links []rules.Link
	for _, value := range f.Strings(ref.Attribute) {
		links = append(links, rules.Link{Ref: ref, Target: rules.Object{Kind: ref.Kind, ID: idOf(append(under, value))}})
	}
	return links
}

// retentionOf is forever for a kind that has none.
func (k *kind[C, M]) retentionOf(f object.Fields, p rules.Profile) (retention rules.Retention, err error) {
	name := k.spec.Attrs.Named(Retention)
	var seconds big.Float
	switch value := f[name]; {
	case name == "":
	case !value.IsKnown():
		err = rules.NotShown(name)
	case value.IsNull():
		if parents := p.Parents(); len(parents) > 0 {
			retention.Parent = parents[len(parents)-1]
		}
	case value.As(&seconds) == nil:
		whole, _ := seconds.Int64()
		retention.Duration = time.Duration(whole) * time.Second
	default:
		retention.Duration, err = duration.ParseRetention(f.Text(name))
	}
	return retention, err
}
