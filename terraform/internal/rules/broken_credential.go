package rules

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

const (
	// CredentialEnds: a token or a login is deleted or deactivated, or loses what it gave access to.
	CredentialEnds Code = "credential-ends"
	// TokenRetires: an older value of a rotating token is deleted, as its overlap is over.
	TokenRetires Code = "token-retires"
	// RightsLost: a credential may do less than before.
	RightsLost Code = "rights-lost"
	// LoginChanges: a login gets a new password or a new name.
	LoginChanges Code = "login-changes"
)

// reportBrokenCredential says which clients a step locks out, and what they could do.
func reportBrokenCredential(ctx context.Context, step *Step, run *Run) ([]Finding, error) {
	if step.Prior.Permits == nil && !step.Effects.SetsPassword {
		return nil, nil
	}
	live, err := step.Server.Live(ctx)
	if err != nil {
		return nil, err
	}
	c := credential{ctx: ctx, step: step, live: live}
	deactivates, unknown := c.deactivates()
	switch {
	case step.Action == Delete:
		return found(c.breaks(CredentialEnds, "will be deleted, which locks its clients out"))
	case step.Action == Replace:
		return found(c.breaks(TokenChanges, "will be replaced, which may lock out clients that use the old one"))
	case deactivates:
		return found(c.breaks(CredentialEnds, "will be deactivated, which locks its clients out"))
	}
	findings, unseenRights := c.narrowed()
	logins, unseenName := c.loginChanges(run)
	return append(findings, logins...), cmp.Or(unknown, unseenRights, unseenName)
}

// credential is a step's token or login.
type credential struct {
	ctx  context.Context
	step *Step
	live Profile
}

func (c credential) breaks(code Code, format string, arguments ...any) Finding {
	message := c.live.Subject + " " + fmt.Sprintf(format, arguments...)
	if c.live.Permits != nil && code != RightsLost {
		message += ". It lets them " + DescribeRights(c.ctx, c.step, c.live, c.live.Permits())
	}
	return Finding{Code: code, Severity: Warn, Harm: BreaksCredential, Message: message}
}

// deactivates goes by the server and not by state, because an update also undoes an activation that was made by hand.
func (c credential) deactivates() (bool, error) {
	if c.live.Inactive {
		return false, nil
	}
	return c.step.Plan.Inactive()
}

func (c credential) narrowed() ([]Finding, error) {
	var findings []Finding
	for _, id := range c.step.Effects.Retires {
		findings = append(findings, c.breaks(TokenRetires,
			"will revoke its token with the ID %s, which locks out clients that still use that value", id))
	}
	// Older tokens keep their rights for the overlap, so only their end breaks anything.
	if c.step.Kind.Rotates || c.step.Prior.Permits == nil {
		return findings, nil
	}
	kept, unseen := c.step.Plan.Permits()
	lost := slices.DeleteFunc(c.step.Prior.Permits(), func(right string) bool { return slices.Contains(kept, right) })
	switch {
	case len(lost) == 0:
		return nil, nil
	case unseen != nil:
		return nil, unseen
	}
	return found(c.breaks(RightsLost, "will no longer let its clients %s", DescribeRights(c.ctx, c.step, c.live, lost)))
}

func (c credential) loginChanges(run *Run) ([]Finding, error) {
	if !c.step.Kind.SignsIn || c.live.Inactive {
		return nil, nil
	}
	var findings []Finding
	if c.step.Effects.SetsPassword {
		findings = append(
			findings,
			c.breaks(LoginChanges, "will have its password set, which locks out clients that use another one"),
		)
	}
	key, unseen := c.step.Plan.Key(run)
	if len(key) > 0 && !slices.Equal(key, c.live.Key) {
		findings = append(findings, c.breaks(LoginChanges,
			"will be renamed to %q, which locks out clients that sign in with its old name", key[len(key)-1]))
	}
	return findings, unseen
}

// DescribeRights words what a credential on a step's server may do, with names in place of the IDs that the server
// gave.
func DescribeRights(ctx context.Context, step *Step, credential Profile, rights []string) string {
	const shown = 12
	text := strings.Join(rights[:min(len(rights), shown)], ", ")
	if len(rights) > shown {
		text += fmt.Sprintf(" and %d more things", len(rights)-shown)
	}
	for _, link := range credential.Links {
		if !step.Kind.ServerGivesID || !strings.Contains(text, link.Target.ID) {
			continue
		}
		if named, _ := step.Server.Find(ctx, link.Target); named.Name != "" { // Otherwise the ID stays.
			text = strings.ReplaceAll(text, link.Target.ID, fmt.Sprintf("%q", named.Name))
		}
	}
	return cmp.Or(text, "do nothing")
}
