package check

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
	"github.com/seriesops/pulumi-influxdb/terraform/shim/review"
)

// terraformPlan is the output of `terraform show -json` or `tofu show -json` for a saved plan.
type terraformPlan struct {
	Errored         bool
	ResourceChanges []terraformChange `json:"resource_changes"`
	DeferredChanges []struct {
		Change terraformResource `json:"resource_change"`
	} `json:"deferred_changes"`
	Prior struct {
		Values terraformValues
	} `json:"prior_state"`
	Configuration terraformConfiguration
}

// terraformResource is what a plan's changes and its state both say of a resource.
type terraformResource struct {
	Address  string `plan:"required"`
	Mode     string `plan:"required"`
	Type     string `plan:"required"`
	Name     string
	Provider string `json:"provider_name"`
}

type terraformChange struct {
	terraformResource
	Deposed string
	Reason  string `json:"action_reason"`
	Change  struct {
		Actions         []string
		Before, After   map[string]any
		AfterUnknown    any `json:"after_unknown"`
		BeforeSensitive any `json:"before_sensitive"`
		AfterSensitive  any `json:"after_sensitive"`
	}
}

// knownFormat matches the JSON of a format_version.
var knownFormat = regexp.MustCompile(`^"[01][."]`)

// An object that is forgotten stays on the server.
var terraformActions = map[string]review.Action{
	"no-op":         review.Keep,
	"create":        review.Create,
	"update":        review.Update,
	"delete":        review.Delete,
	"delete create": review.Replace,
	"create delete": review.Replace,
	"create forget": review.Create,
	"forget create": review.Create,
}

// terraformReader turns Terraform's changes into a plan's.
type terraformReader struct {
	plan
	providers map[string]*review.Provider
	blocks    map[string]terraformBlock
}

func (t terraformPlan) convert() plan {
	r := terraformReader{providers: map[string]*review.Provider{}, blocks: map[string]terraformBlock{}}
	r.Plan = review.Plan{Engine: review.Terraform{}, Providers: t.Configuration.ourProviders(), Unusable: t.Errored}
	r.logicalNames = map[string]string{}
	for _, provider := range r.Providers {
		r.providers[provider.Name] = provider
	}
	t.Configuration.Root.collect("", r.blocks)
	for _, c := range t.ResourceChanges {
		r.add(c, false)
	}
	for _, deferred := range t.DeferredChanges {
		if isOurs(deferred.Change.Type) {
			r.notChecked(review.UnknownStep, deferred.Change.Address, "Its change is deferred to a later plan.")
		}
	}
	if t.Errored {
		r.recoverChanges(t)
		r.unfinished("The command that made it has printed why.")
	} else {
		r.addUnlisted(t)
	}
	return r.plan
}

func (r *terraformReader) add(c terraformChange, supposed bool) {
	action, matters := r.actionOf(c)
	if !matters {
		return
	}
	change := review.Change{Resource: c.Address, Type: c.Type, Action: action, Supposed: supposed}
	change.Before = c.Change.Before
	change.After, _ = markUnknown(c.Change.After, c.Change.AfterUnknown).(review.Values)
	if block, configured := r.blocks[blockOf(c.Address)]; configured {
		change.Provider, change.Omitted = r.providers[block.Provider], block.omits
	}
	if change.Provider == nil && len(r.Providers) == 1 {
		change.Provider = r.Providers[0]
	}
	r.Changes = append(r.Changes, change)
	r.logicalNames[c.Address] = c.Name
	r.Secrets = append(r.Secrets, sensitiveIn(c.Change.Before, c.Change.BeforeSensitive)...)
	r.Secrets = append(r.Secrets, sensitiveIn(c.Change.After, c.Change.AfterSensitive)...)
	if strings.HasPrefix(c.Provider, "registry.opentofu.org/") {
		r.Engine = review.Terraform{OpenTofu: true}
	}
}

// addUnlisted finds what is stored and has no change, as in a plan with -refresh-only or -target.
func (r *terraformReader) addUnlisted(t terraformPlan) {
	listed, shown := len(r.Changes), map[string]bool{}
	for _, c := range t.ResourceChanges {
		shown[c.Address] = true
	}
	for _, stored := range t.Prior.Values.Root.appendAll(nil) {
		if shown[stored.Address] || stored.Deposed != "" {
			continue
		}
		c := terraformChange{terraformResource: stored.terraformResource}
		c.Change.Actions = []string{"no-op"}
		c.Change.Before, c.Change.BeforeSensitive = stored.Values, stored.Sensitive
		r.add(c, false)
	}
	r.Changes, r.unlisted = r.Changes[:listed:listed], r.Changes[listed:]
}

func isOurs(resourceType string) bool { return strings.HasPrefix(resourceType, names.Package+"_") }

// actionOf tells whether a change is one to review, and notes in the plan one that it cannot understand.
func (p *plan) actionOf(c terraformChange) (action review.Action, matters bool) {
	actions := strings.Join(c.Change.Actions, " ")
	action, known := terraformActions[actions]
	switch byUs := strings.HasSuffix(c.Provider, terraformSource); {
	case c.Mode == "data" || c.Mode == "ephemeral" || actions == "forget":
	case c.Mode != "managed":
		p.doubt(c.Address, "`mode`", c.Mode)
	case !known:
		p.doubt(c.Address, "`actions`", actions)
	case isOurs(c.Type) && !byUs && action != review.Keep:
		p.notChecked(review.UnknownStep, c.Address, fmt.Sprintf(
			"Its provider is %q, and influxdb-check knows only how `%s` behaves.", c.Provider, terraformSource[1:]))
	default:
		return action, byUs
	}
	return action, false
}

// markUnknown joins a value with the mask of the same shape that is true where it is not known yet.
func markUnknown(value, mask any) any {
	switch mask := mask.(type) {
	case bool:
		if mask {
			return review.Unknown{}
		}
	case map[string]any:
		if entries, _ := value.(map[string]any); entries != nil {
			for key, inner := range mask {
				entries[key] = markUnknown(entries[key], inner)
			}
		}
	case []any:
		elements, _ := value.([]any)
		for i := range min(len(elements), len(mask)) {
			elements[i] = markUnknown(elements[i], mask[i])
		}
	}
	return value
}

// sensitiveIn lists the texts that a mask marks, alone or as a list. Within a marked object most are plain words.
func sensitiveIn(value, mask any) (texts []string) {
	switch value := value.(type) {
	case string:
		if mask == true {
			return []string{value}
		}
	case map[string]any:
		masks, _ := mask.(map[string]any)
		for key, inner := range masks {
			texts = append(texts, sensitiveIn(value[key], inner)...)
		}
	case []any:
		masks, _ := mask.([]any)
		for i, element := range value {
			if i < len(masks) {
				texts = append(texts, sensitiveIn(element, masks[i])...)
			} else {
				texts = append(texts, sensitiveIn(element, mask)...)
			}
		}
	}
	return texts
}
