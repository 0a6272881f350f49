package middleware

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

func TestAFailureKeepsItsWarnings(t *testing.T) {
	warning := func() *tfprotov6.Diagnostic {
		return &tfprotov6.Diagnostic{
			Severity: tfprotov6.DiagnosticSeverityWarning, Summary: "Careful", Detail: "It is hot.",
		}
	}
	if err := rewordOutcome([]*tfprotov6.Diagnostic{warning()}); err != nil {
		t.Errorf("a warning alone failed with %v", err)
	}
	failure := &tfprotov6.Diagnostic{
		Severity: tfprotov6.DiagnosticSeverityError, Summary: "Cannot boil", Detail: "no water.",
	}
	err := rewordOutcome([]*tfprotov6.Diagnostic{warning(), failure})
	if want := "Cannot boil: no water.\nwarning: Careful: It is hot."; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestStockValidatorsSpeakOfPulumisNames(t *testing.T) {
	stock := &tfprotov6.Diagnostic{
		Severity:  tfprotov6.DiagnosticSeverityError,
		Attribute: tftypes.NewAttributePath().WithAttributeName("retention"),
		Summary:   "Invalid Attribute Combination",
		Detail:    `Attribute "retention_period" cannot be specified when "retention" is specified`,
	}
	rewordValidation([]*tfprotov6.Diagnostic{stock})
	if want := `Attribute "retentionPeriod" cannot be specified when "retention" is specified`; stock.Detail != want {
		t.Errorf("got %s, want %s", stock.Detail, want)
	}
}
